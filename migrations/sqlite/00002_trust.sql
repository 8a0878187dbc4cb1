-- +goose Up

-- The Postgres migration of the same number describes the columns.

ALTER TABLE inbox ADD COLUMN origin text NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN checksum text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN origin text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN checksum text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN picked text NOT NULL DEFAULT '';
CREATE INDEX answers_damaged ON answers (run_id, task) WHERE verdict = 'damaged';

ALTER TABLE jobs ADD COLUMN tried text NOT NULL DEFAULT '[]';

ALTER TABLE runs ADD COLUMN total_checksum text NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN former_total text;
ALTER TABLE runs ADD COLUMN tasks_confirmed integer NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN reviewed integer NOT NULL DEFAULT false;
ALTER TABLE runs ADD COLUMN stuck_among text NOT NULL DEFAULT 'null';

ALTER TABLE shares ADD COLUMN confirmed integer NOT NULL DEFAULT 0;
ALTER TABLE shares ADD COLUMN elsewhere integer NOT NULL DEFAULT 0;

ALTER TABLE distrusted ADD COLUMN withdrawing integer NOT NULL DEFAULT false;

-- A dispute that a host has lost. It outlasts its run.
CREATE TABLE losses (
    host     text NOT NULL,
    run_uid  text NOT NULL,
    task     integer NOT NULL,
    grade    integer NOT NULL,
    forgiven integer NOT NULL DEFAULT false,
    PRIMARY KEY (host, run_uid, task)
) STRICT, WITHOUT ROWID;

-- The rest fills in the new columns and table from the answers that are there.

INSERT INTO losses (host, run_uid, task, grade)
SELECT host, uid, task, max(grade) FROM (
    SELECT lost.host, runs.uid, lost.task, CASE
        WHEN count(DISTINCT nullif(lost.kernel, '')) > 1 THEN 3
        WHEN EXISTS (SELECT 1 FROM answers AS won WHERE won.run_id = lost.run_id AND won.task = lost.task
            AND won.host = lost.host AND won.verdict IN ('accepted', 'agrees')) THEN 1
        ELSE 2 END AS grade
    FROM answers AS lost JOIN runs ON runs.id = lost.run_id
    WHERE lost.verdict = 'outvoted' GROUP BY lost.run_id, runs.uid, lost.task, lost.host, lost.subtotal
) AS graded GROUP BY host, uid, task;

UPDATE shares SET confirmed = found.confirmed, elsewhere = found.elsewhere FROM (
    SELECT won.run_id, won.host, count(DISTINCT won.task) AS confirmed,
        count(DISTINCT won.task) FILTER (WHERE other.host <> won.host) AS elsewhere
    FROM answers AS other JOIN answers AS won ON won.run_id = other.run_id AND won.task = other.task AND won.verdict = 'accepted'
    WHERE other.verdict = 'agrees' AND (other.host <> won.host OR other.kernel <> won.kernel AND other.kernel <> '' AND won.kernel <> '')
    GROUP BY won.run_id, won.host
) AS found WHERE shares.run_id = found.run_id AND shares.host = found.host;

UPDATE runs SET tasks_confirmed = (SELECT coalesce(sum(confirmed), 0) FROM shares WHERE run_id = runs.id);
