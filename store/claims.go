package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// unanswered is a condition on jobs.
const unanswered = `NOT EXISTS (SELECT 1 FROM inbox
	WHERE inbox.run_id = jobs.run_id AND inbox.task = jobs.task AND inbox.round = jobs.round)`

// Claim marks a job of a running, queued run as a worker's. It returns false if the job is
// answered or taken, or the worker is distrusted. It is safe to repeat after an error.
func (s *DB) Claim(ctx context.Context, run model.Run, task, round int64, worker model.Process) (model.Job, bool, error) {
	// If a crash undoes a claim, the job is only sent again.
	jobs, err := collect(ctx, s.session, jobFields, `
		UPDATE jobs SET state = 'running', process = $5, lost = false
		WHERE run_id = (SELECT id FROM runs WHERE uid = $1 AND fingerprint = $2 AND state = 'running' AND mode = 'queued')
		AND task = $3 AND round = $4 AND (state <> 'running' OR process = $5) AND `+unanswered+`
		AND NOT EXISTS (SELECT 1 FROM distrusted WHERE host = $6) AND {unsynced}
		RETURNING `+jobColumns, run.UID, run.Fingerprint, task, round, worker.ID, worker.Host)
	if len(jobs) == 0 {
		return model.Job{}, false, err
	}
	return jobs[0], true, err
}

// Postpone undoes a claim, and keeps the job from going out for a while.
func (s *DB) Postpone(ctx context.Context, job model.Job, process string, pause time.Duration) error {
	_, err := s.exec(ctx, `UPDATE jobs SET state = 'waiting', process = '', not_before = {now} + $4
		WHERE run_id = $1 AND task = $2 AND process = $3 AND {unsynced}`, job.RunID, job.Task, process, pause.Milliseconds())
	return err
}

// NoteFailure frees a process's job with a solver's error, and makes it wait the pause once for
// each failure. It returns their number, or 0 if the process does not have the job.
func (l *Ledger) NoteFailure(ctx context.Context, task int64, worker model.Process, message string, pause time.Duration) (int64, error) {
	failures, err := collect(ctx, l.session, oneColumn[int64], `
		UPDATE jobs SET state = 'waiting', process = '', failures = failures + 1, failure = $4, failed_on = $5,
			not_before = {now} + (failures + 1) * $6
		WHERE run_id = $1 AND task = $2 AND process = $3 RETURNING failures`,
		l.Run.ID, task, worker.ID, message, worker.Host, pause.Milliseconds())
	if len(failures) == 0 {
		return 0, err
	}
	return failures[0], err
}

const makeLost = "UPDATE jobs SET state = 'waiting', process = '', lost = true WHERE "

// HandBack frees a job that a process has given up, unless it is answered.
func (s *DB) HandBack(ctx context.Context, job model.Job, process string) error {
	_, err := s.exec(ctx, makeLost+"run_id = $1 AND task = $2 AND round = $3 AND process = $4 AND "+unanswered,
		job.RunID, job.Task, job.Round, process)
	return err
}

// ClaimedBy lists the jobs that a process has claimed and not answered.
func (s *DB) ClaimedBy(ctx context.Context, process string) ([]model.Job, error) {
	return s.jobsWhere(ctx, "process = $1 AND "+unanswered, process)
}

// Claims lists the unanswered jobs that processes have claimed for themselves, and not been lent.
func (s *DB) Claims(ctx context.Context) ([]model.Claim, error) {
	return collect(ctx, s.session, func(c *model.Claim) []any { return append(jobFields(&c.Job), &c.Process) },
		"SELECT "+jobColumns+", process FROM jobs WHERE state = 'running' AND NOT ("+lent+") AND "+unanswered)
}

// Reassign takes a job from its process, and has it go out again in a new round, with the claim's Avoid.
// The new round lets even the same process count it afresh. It reports whether the claim still stood.
func (s *DB) Reassign(ctx context.Context, claim model.Claim) (bool, error) {
	freed, err := s.exec(ctx, `UPDATE jobs SET state = 'waiting', process = '', lost = true, round = round + 1, avoid = $5
		WHERE run_id = $1 AND task = $2 AND round = $3 AND process = $4 AND `+unanswered,
		claim.RunID, claim.Task, claim.Round, claim.Process, asJSON(&claim.Avoid))
	return freed > 0, err
}

// FreeOrphans frees the jobs of processes whose heartbeat has stopped, and returns their number. Those that were loans have lapsed.
func (s *DB) FreeOrphans(ctx context.Context) (int64, error) {
	const orphaned = "state = 'running' AND process NOT IN (SELECT id FROM processes WHERE {live})"
	if err := s.noteLapses(ctx, orphaned); err != nil {
		return 0, err
	}
	return s.exec(ctx, makeLost+orphaned+" AND "+unanswered)
}

// FreeUnqueued frees jobs that the queue has lost, unless they have moved on
// since they were listed. It returns their number.
func (s *DB) FreeUnqueued(ctx context.Context, jobs []model.Job) (int64, error) {
	var rows table
	for _, job := range jobs {
		rows.add(job.RunID, job.Task, job.Attempt)
	}
	if len(rows) == 0 {
		return 0, nil
	}
	return s.exec(ctx, makeLost+`state = 'queued' AND (run_id, task, attempt) IN (
		SELECT CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), CAST(value->>2 AS bigint) FROM {rows})`, asJSON(&rows))
}

// Recall makes every job on the queue wait again, so that it can be filled afresh.
func (s *DB) Recall(ctx context.Context) error {
	_, err := s.exec(ctx, "UPDATE jobs SET state = 'waiting' WHERE state = 'queued'")
	return err
}
