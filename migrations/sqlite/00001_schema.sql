-- +goose Up

-- Times are milliseconds since 1970 by the database's clock. Counts are decimal text.
-- The Postgres migration of the same number describes the columns.

CREATE TABLE runs (
    id          integer PRIMARY KEY AUTOINCREMENT,
    uid         text NOT NULL UNIQUE,
    question    text NOT NULL,
    spec        text NOT NULL,
    fingerprint text NOT NULL,
    plan_tasks  integer NOT NULL,
    shard_index integer NOT NULL,
    shard_count integer NOT NULL,
    name        text NOT NULL,
    priority    integer NOT NULL,
    redundancy  real NOT NULL,
    mode        text NOT NULL,
    state       text NOT NULL,
    failure     text NOT NULL DEFAULT '',
    total       text,
    next_task   integer NOT NULL DEFAULT 0,
    rechecking  integer NOT NULL DEFAULT false,
    progress    text NOT NULL DEFAULT '{}',
    created_at  integer NOT NULL,
    finished_at integer
) STRICT;
CREATE INDEX runs_by_question ON runs (question);
CREATE INDEX runs_by_state ON runs (state);

-- A count that has been asked for and not yet answered.
CREATE TABLE jobs (
    run_id     integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task       integer NOT NULL,
    round      integer NOT NULL,
    reason     text NOT NULL,
    avoid      text NOT NULL,
    state      text NOT NULL DEFAULT 'waiting',
    process    text NOT NULL DEFAULT '',
    attempt    integer NOT NULL DEFAULT 0,
    lost       integer NOT NULL DEFAULT false,
    not_before integer NOT NULL DEFAULT 0,
    failures   integer NOT NULL DEFAULT 0,
    failure    text NOT NULL DEFAULT '',
    failed_on  text NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, task)
) STRICT, WITHOUT ROWID;

-- Answers as workers commit them, until the aggregator moves them to answers.
CREATE TABLE inbox (
    id          integer PRIMARY KEY AUTOINCREMENT,
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        integer NOT NULL,
    round       integer NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      integer NOT NULL,
    recorded_at integer NOT NULL
) STRICT;
CREATE INDEX inbox_by_task ON inbox (run_id, task);

CREATE TABLE answers (
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        integer NOT NULL,
    seq         integer NOT NULL,
    verdict     text NOT NULL,
    round       integer NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      integer NOT NULL,
    recorded_at integer NOT NULL,
    PRIMARY KEY (run_id, task, seq)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX answers_count_once ON answers (run_id, task) WHERE verdict = 'accepted';
CREATE INDEX answers_contested ON answers (run_id, task) WHERE verdict IN ('disputed', 'outvoted');

-- Running sums over accepted answers, so that no report has to read them all.
CREATE TABLE shares (
    run_id      integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    host        text NOT NULL,
    tasks       integer NOT NULL,
    cpu_seconds real NOT NULL,
    PRIMARY KEY (run_id, host)
) STRICT, WITHOUT ROWID;

CREATE TABLE buckets (
    run_id integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    bucket integer NOT NULL,
    tasks  integer NOT NULL,
    PRIMARY KEY (run_id, bucket)
) STRICT, WITHOUT ROWID;

CREATE TABLE samples (
    run_id     integer NOT NULL REFERENCES runs ON DELETE CASCADE,
    taken_at   integer NOT NULL,
    tasks_done integer NOT NULL,
    projection text NOT NULL,
    PRIMARY KEY (run_id, taken_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE processes (
    id           text PRIMARY KEY,
    role         text NOT NULL,
    run_id       integer NOT NULL,
    host         text NOT NULL,
    machine      text NOT NULL,
    pid          integer NOT NULL,
    build        text NOT NULL,
    plan_version integer NOT NULL,
    kernel       text NOT NULL,
    threads      integer NOT NULL,
    tasks_done   integer NOT NULL,
    rate         real NOT NULL,
    trouble      text NOT NULL,
    started_at   integer NOT NULL,
    seen_at      integer NOT NULL,
    expires_at   integer NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE distrusted (
    host text PRIMARY KEY
) STRICT, WITHOUT ROWID;
