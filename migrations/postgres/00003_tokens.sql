-- +goose Up

-- What lets a borrowed machine work through the gateway.
CREATE TABLE tokens (
    name       text PRIMARY KEY,           -- the host on its answers
    id         text NOT NULL UNIQUE,       -- the part of the token that is no secret
    hash       text NOT NULL,              -- SHA-256 of the whole token
    ticket_key text NOT NULL,              -- gateways seal its tickets with this; it gives no access by itself
    created_at bigint NOT NULL,
    revoked_at bigint
);

ALTER TABLE processes ADD COLUMN token text NOT NULL DEFAULT '';         -- its ID; empty for a direct process
ALTER TABLE processes ADD COLUMN active_until bigint NOT NULL DEFAULT 0; -- a token's worker that neither has nor wants a job is idle

-- These describe the job's last loan to a token, which lasts while process = lent_to.
ALTER TABLE jobs ADD COLUMN token text NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN lent_to text;
ALTER TABLE jobs ADD COLUMN lent_at bigint NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN due_at bigint NOT NULL DEFAULT 0;
CREATE INDEX jobs_lent ON jobs (token, lent_to) WHERE lent_to IS NOT NULL;
