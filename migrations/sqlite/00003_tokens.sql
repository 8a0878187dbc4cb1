-- +goose Up

-- The Postgres migration of the same number describes the columns.

CREATE TABLE tokens (
    name       text PRIMARY KEY,
    id         text NOT NULL UNIQUE,
    hash       text NOT NULL,
    ticket_key text NOT NULL,
    created_at integer NOT NULL,
    revoked_at integer
) STRICT;

ALTER TABLE processes ADD COLUMN token text NOT NULL DEFAULT '';
ALTER TABLE processes ADD COLUMN active_until integer NOT NULL DEFAULT 0;

ALTER TABLE jobs ADD COLUMN token text NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN lent_to text;
ALTER TABLE jobs ADD COLUMN lent_at integer NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN due_at integer NOT NULL DEFAULT 0;
CREATE INDEX jobs_lent ON jobs (token, lent_to) WHERE lent_to IS NOT NULL;
