-- +goose Up

-- The Postgres migration of the same number describes the columns.

ALTER TABLE tokens ADD COLUMN own integer NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN expires_at integer;

ALTER TABLE inbox ADD COLUMN card text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN card text NOT NULL DEFAULT '';

ALTER TABLE shares ADD COLUMN lone_first integer NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN lone_second integer NOT NULL DEFAULT 0;

ALTER TABLE runs ADD COLUMN passes text NOT NULL DEFAULT '[null,null]';
ALTER TABLE runs ADD COLUMN caveats text NOT NULL DEFAULT '{}';

CREATE TABLE lapses (
    host      text PRIMARY KEY,
    lapsed_at integer NOT NULL
) STRICT;

CREATE TABLE boots (
    boot text PRIMARY KEY,
    host text NOT NULL
) STRICT;

CREATE TABLE certificates (
    gateway      text PRIMARY KEY,
    name         text NOT NULL,
    expires_at   integer,
    served_until integer NOT NULL
) STRICT;

UPDATE inbox SET card = 'unknown' WHERE kernel = 'cuda' OR kernel = 'gateway' AND build LIKE '% (cuda on %';
UPDATE answers SET card = 'unknown' WHERE kernel = 'cuda' OR kernel = 'gateway' AND build LIKE '% (cuda on %';

UPDATE runs SET caveats = '{"outdated":true}' WHERE id IN (
    SELECT run_id FROM answers WHERE kernel = 'gateway'
    UNION
    SELECT lost.run_id FROM answers AS lost WHERE lost.verdict = 'outvoted' AND 2 > (
        SELECT count(DISTINCT host) FROM answers WHERE run_id = lost.run_id AND task = lost.task AND verdict IN ('accepted', 'agrees'))
);
