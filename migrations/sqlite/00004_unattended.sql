-- +goose Up

ALTER TABLE processes ADD COLUMN draining integer NOT NULL DEFAULT false; -- it takes no more jobs, and then exits
ALTER TABLE processes ADD COLUMN finding text NOT NULL DEFAULT '';        -- the scheduler's: off-queue, stuck

ALTER TABLE inbox ADD COLUMN wall_ns integer NOT NULL DEFAULT 0;          -- by the worker's clock; 0 if unknown
