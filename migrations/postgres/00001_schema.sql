-- +goose Up

-- Times are milliseconds since 1970 by the database's clock. Counts are decimal text.
-- store/doc.go explains how the tables work together.

CREATE TABLE runs (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    uid         text NOT NULL UNIQUE,      -- random; short IDs recur after a restore
    question    text NOT NULL,             -- hash of problem, method, double check and shard
    spec        text NOT NULL,             -- JSON; the plan is a pure function of it
    fingerprint text NOT NULL,
    plan_tasks  bigint NOT NULL,
    shard_index bigint NOT NULL,           -- 0 of 0 is the whole plan
    shard_count bigint NOT NULL,
    name        text NOT NULL,
    priority    bigint NOT NULL,
    redundancy  double precision NOT NULL,
    mode        text NOT NULL,             -- local, queued
    state       text NOT NULL,             -- running, paused, cancelled, failed, done
    failure     text NOT NULL DEFAULT '',
    total       text,
    next_task   bigint NOT NULL DEFAULT 0, -- the search for tasks to send goes on from here
    rechecking  boolean NOT NULL DEFAULT false,
    progress    text NOT NULL DEFAULT '{}', -- JSON, kept by the aggregator
    created_at  bigint NOT NULL,
    finished_at bigint
);
CREATE INDEX runs_by_question ON runs (question);
CREATE INDEX runs_by_state ON runs (state);

-- A count that has been asked for and not yet answered.
CREATE TABLE jobs (
    run_id     bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    task       bigint NOT NULL,
    round      bigint NOT NULL,            -- tells this request from the earlier ones for the task
    reason     text NOT NULL,              -- first, recount, dispute
    avoid      text NOT NULL,              -- JSON list of hosts to use only if there is no other
    state      text NOT NULL DEFAULT 'waiting', -- waiting, queued, running
    process    text NOT NULL DEFAULT '',
    attempt    bigint NOT NULL DEFAULT 0,
    lost       boolean NOT NULL DEFAULT false,
    not_before bigint NOT NULL DEFAULT 0,
    failures   bigint NOT NULL DEFAULT 0,
    failure    text NOT NULL DEFAULT '',
    failed_on  text NOT NULL DEFAULT '',
    PRIMARY KEY (run_id, task)
);

-- Answers as workers commit them, until the aggregator moves them to answers.
CREATE TABLE inbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id      bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        bigint NOT NULL,
    round       bigint NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      bigint NOT NULL,
    recorded_at bigint NOT NULL
);
CREATE INDEX inbox_by_task ON inbox (run_id, task);

CREATE TABLE answers (
    run_id      bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    task        bigint NOT NULL,
    seq         bigint NOT NULL,           -- order of arrival among the task's answers
    verdict     text NOT NULL,             -- accepted, agrees, disputed, outvoted, withdrawn
    round       bigint NOT NULL,
    subtotal    text NOT NULL,
    host        text NOT NULL,
    kernel      text NOT NULL,
    build       text NOT NULL,
    cpu_ns      bigint NOT NULL,
    recorded_at bigint NOT NULL,
    PRIMARY KEY (run_id, task, seq)
);
CREATE UNIQUE INDEX answers_count_once ON answers (run_id, task) WHERE verdict = 'accepted';
CREATE INDEX answers_contested ON answers (run_id, task) WHERE verdict IN ('disputed', 'outvoted');

-- Running sums over accepted answers, so that no report has to read them all.
CREATE TABLE shares (
    run_id      bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    host        text NOT NULL,
    tasks       bigint NOT NULL,
    cpu_seconds double precision NOT NULL,
    PRIMARY KEY (run_id, host)
);

CREATE TABLE buckets (
    run_id bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    bucket bigint NOT NULL,
    tasks  bigint NOT NULL,
    PRIMARY KEY (run_id, bucket)
);

CREATE TABLE samples (
    run_id     bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    taken_at   bigint NOT NULL,
    tasks_done bigint NOT NULL,
    projection text NOT NULL,              -- JSON
    PRIMARY KEY (run_id, taken_at)
);

CREATE TABLE processes (
    id           text PRIMARY KEY,
    role         text NOT NULL,            -- scheduler, worker, local
    run_id       bigint NOT NULL,          -- the run of a local process; otherwise 0
    host         text NOT NULL,            -- the name stored with its answers
    machine      text NOT NULL,            -- the operating system's name for where pid runs
    pid          bigint NOT NULL,
    build        text NOT NULL,
    plan_version bigint NOT NULL,          -- the newest that it knows
    kernel       text NOT NULL,
    threads      bigint NOT NULL,
    tasks_done   bigint NOT NULL,
    rate         double precision NOT NULL,
    trouble      text NOT NULL,
    started_at   bigint NOT NULL,
    seen_at      bigint NOT NULL,
    expires_at   bigint NOT NULL
);

CREATE TABLE distrusted (
    host text PRIMARY KEY
);
