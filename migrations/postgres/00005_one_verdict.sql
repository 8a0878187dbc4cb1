-- +goose Up

ALTER TABLE tokens ADD COLUMN own boolean NOT NULL DEFAULT false; -- each of its machines is a host, and is believed
ALTER TABLE tokens ADD COLUMN expires_at bigint;                  -- NULL for never

ALTER TABLE inbox ADD COLUMN card text NOT NULL DEFAULT '';       -- the model of the card that counted it, if one did
ALTER TABLE answers ADD COLUMN card text NOT NULL DEFAULT '';

-- A borrowed machine's accepted answers that no other host confirms, by pass.
ALTER TABLE shares ADD COLUMN lone_first bigint NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN lone_second bigint NOT NULL DEFAULT 0;

ALTER TABLE runs ADD COLUMN passes text NOT NULL DEFAULT '[null,null]'; -- JSON: the tokens that are kept to each pass
ALTER TABLE runs ADD COLUMN caveats text NOT NULL DEFAULT '{}';         -- JSON: see model.Caveats

-- The hosts that have let a loan run out, and have answered nothing since.
CREATE TABLE lapses (
    host      text PRIMARY KEY,
    lapsed_at bigint NOT NULL
);

-- The name under which a running kernel first worked here. Its containers all share that.
CREATE TABLE boots (
    boot text PRIMARY KEY,
    host text NOT NULL
);

-- What each gateway serves HTTPS with.
CREATE TABLE certificates (
    gateway      text PRIMARY KEY,
    name         text NOT NULL,
    expires_at   bigint,         -- NULL until one is issued
    served_until bigint NOT NULL -- after this its gateway counts as gone
);

-- The rest brings stored answers under the present rules.

UPDATE inbox SET card = 'unknown' WHERE kernel = 'cuda' OR kernel = 'gateway' AND build LIKE '% (cuda on %';
UPDATE answers SET card = 'unknown' WHERE kernel = 'cuda' OR kernel = 'gateway' AND build LIKE '% (cuda on %';

UPDATE runs SET caveats = '{"outdated":true}' WHERE id IN (
    SELECT run_id FROM answers WHERE kernel = 'gateway'
    UNION
    SELECT lost.run_id FROM answers AS lost WHERE lost.verdict = 'outvoted' AND 2 > (
        SELECT count(DISTINCT host) FROM answers WHERE run_id = lost.run_id AND task = lost.task AND verdict IN ('accepted', 'agrees'))
);
