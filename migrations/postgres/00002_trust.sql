-- +goose Up

-- Every new column has a default, so that workers of the first release go on during an upgrade.

ALTER TABLE inbox ADD COLUMN origin text NOT NULL DEFAULT '';     -- job, import, verify; if empty, the round tells
ALTER TABLE inbox ADD COLUMN checksum text NOT NULL DEFAULT '';   -- empty if it never had one
ALTER TABLE answers ADD COLUMN origin text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN checksum text NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN picked text NOT NULL DEFAULT '';   -- why it is to be counted again: redundancy, recheck
CREATE INDEX answers_damaged ON answers (run_id, task) WHERE verdict = 'damaged';

ALTER TABLE jobs ADD COLUMN tried text NOT NULL DEFAULT '[]';     -- JSON list of the hosts and kernels of its answers

ALTER TABLE runs ADD COLUMN total_checksum text NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN former_total text;                        -- that of a run which has been reopened
ALTER TABLE runs ADD COLUMN tasks_confirmed bigint NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN reviewed boolean NOT NULL DEFAULT false;  -- the cursor has tasks to send that a review found
ALTER TABLE runs ADD COLUMN stuck_among text NOT NULL DEFAULT 'null'; -- JSON list of the hosts that could not finish it

ALTER TABLE shares ADD COLUMN confirmed bigint NOT NULL DEFAULT 0; -- by another host or kernel
ALTER TABLE shares ADD COLUMN elsewhere bigint NOT NULL DEFAULT 0; -- by another host

ALTER TABLE distrusted ADD COLUMN withdrawing boolean NOT NULL DEFAULT false; -- some run may still hold its subtotals

-- A dispute that a host has lost. It outlasts its run.
CREATE TABLE losses (
    host     text NOT NULL,
    run_uid  text NOT NULL,
    task     bigint NOT NULL,
    grade    bigint NOT NULL,              -- 1 corrected, 2 uncorrected, 3 stubborn
    forgiven boolean NOT NULL DEFAULT false, -- it then counts in its own run alone
    PRIMARY KEY (host, run_uid, task)
);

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
