package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

const jobColumns = "run_id, task, round, reason, avoid, tried, attempt, lost, failures, failure, failed_on"

func jobFields(j *model.Job) []any {
	return []any{
		&j.RunID, &j.Task, &j.Round, &j.Reason, asJSON(&j.Avoid), asJSON(&j.Tried), &j.Attempt, &j.Lost, &j.Failures, &j.Failure, &j.FailedOn,
	}
}

func (s session) jobsWhere(ctx context.Context, condition string, args ...any) ([]model.Job, error) {
	return collect(ctx, s, jobFields, "SELECT "+jobColumns+" FROM jobs WHERE "+condition, args...)
}

// Jobs returns the open jobs of the given tasks.
func (l *Ledger) Jobs(ctx context.Context, tasks []int64) ([]model.Job, error) {
	return l.jobsWhere(ctx, "run_id = $2 AND task {in list}", asJSON(&tasks), l.Run.ID)
}

// JobsBetween lists the tasks from first to last that have an open job.
func (l *Ledger) JobsBetween(ctx context.Context, first, last int64) ([]int64, error) {
	return collect(ctx, l.session, oneColumn[int64], "SELECT task FROM jobs WHERE run_id = $1 AND task BETWEEN $2 AND $3 ORDER BY task", l.Run.ID, first, last)
}

// HasJobs reports whether the run has any open job.
func (l *Ledger) HasJobs(ctx context.Context) (bool, error) {
	return scalar[bool](ctx, l.session, "SELECT EXISTS (SELECT 1 FROM jobs WHERE run_id = $1)", l.Run.ID)
}

// TakeWaiting moves up to limit waiting jobs that are due to a state and a process, lost ones first.
func (l *Ledger) TakeWaiting(ctx context.Context, limit int, state model.JobState, process string) ([]model.Job, error) {
	jobs, err := collect(ctx, l.session, jobFields, `
		UPDATE jobs SET state = $3, process = $4, attempt = attempt + 1
		WHERE run_id = $1 AND state = 'waiting' AND task IN (
			SELECT task FROM jobs WHERE run_id = $1 AND state = 'waiting' AND {due}
			ORDER BY lost DESC, task LIMIT $2)
		RETURNING `+jobColumns, l.Run.ID, limit, state, process)
	slices.SortFunc(jobs, func(a, b model.Job) int { return cmp.Compare(a.Task, b.Task) })
	return jobs, err
}

// OpenJobs stores new jobs. Of those it reads Task, Round, Reason, Avoid, Tried and Attempt.
func (l *Ledger) OpenJobs(ctx context.Context, jobs []model.Job, state model.JobState, process string) error {
	var rows table
	for _, job := range jobs {
		avoid, avoidErr := asJSON(&job.Avoid).Value()
		tried, triedErr := asJSON(&job.Tried).Value()
		if err := cmp.Or(avoidErr, triedErr); err != nil {
			return err
		}
		rows.add(job.Task, job.Round, job.Reason, avoid, job.Attempt, state, process, tried)
	}
	return l.insert(ctx, rows, `
		INSERT INTO jobs (run_id, task, round, reason, avoid, attempt, state, process, tried)
		SELECT $2, CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), value->>2, value->>3,
			CAST(value->>4 AS bigint), value->>5, value->>6, value->>7 FROM {rows}`)
}

// CloseJobs removes the jobs of some tasks.
func (l *Ledger) CloseJobs(ctx context.Context, tasks []int64) error {
	if len(tasks) == 0 {
		return nil
	}
	_, err := l.exec(ctx, "DELETE FROM jobs WHERE run_id = $2 AND task {in list}", asJSON(&tasks), l.Run.ID)
	return err
}

// TasksWithJobs lists the tasks that have an open job.
func (l *Ledger) TasksWithJobs(ctx context.Context) ([]int64, error) {
	return l.JobsBetween(ctx, 0, l.Run.PlanTasks)
}

// RecallJobs makes all of the run's jobs wait again.
func (l *Ledger) RecallJobs(ctx context.Context) error {
	_, err := l.exec(ctx, "UPDATE jobs SET state = 'waiting', process = '' WHERE run_id = $1", l.Run.ID)
	return err
}

// ForgetFailures clears the solvers' errors from the run's jobs.
func (l *Ledger) ForgetFailures(ctx context.Context) error {
	_, err := l.exec(ctx, `UPDATE jobs SET failures = 0, failure = '', failed_on = '', not_before = 0
		WHERE run_id = $1 AND failures > 0`, l.Run.ID)
	return err
}

// Backlogs returns the backlog of each run that has open jobs, by run ID.
func (s *DB) Backlogs(ctx context.Context) (map[int64]model.Backlog, error) {
	fields := func(b *model.Backlog) []any {
		return []any{&b.RunID, &b.Ready, &b.Lost, &b.Queued, &b.Running, &b.Failing}
	}
	rows, err := collect(ctx, s.session, fields, `
		SELECT run_id,
			count(*) FILTER (WHERE state = 'waiting' AND {due}),
			count(*) FILTER (WHERE state = 'waiting' AND {due} AND lost),
			count(*) FILTER (WHERE state = 'queued'),
			count(*) FILTER (WHERE state = 'running' AND process IN (SELECT id FROM processes WHERE {live})),
			count(*) FILTER (WHERE failures > 0)
		FROM jobs GROUP BY run_id`)
	backlogs := make(map[int64]model.Backlog, len(rows))
	for _, backlog := range rows {
		backlogs[backlog.RunID] = backlog
	}
	return backlogs, err
}

// QueuedJobs lists the jobs that should be on the queue.
func (s *DB) QueuedJobs(ctx context.Context) ([]model.Job, error) {
	return s.jobsWhere(ctx, "state = 'queued'")
}

// FailingJobs lists up to limit open jobs of a run that a solver failed on, worst first.
func (s *DB) FailingJobs(ctx context.Context, runID int64, limit int) ([]model.Job, error) {
	return s.jobsWhere(ctx, "run_id = $1 AND failures > 0 ORDER BY failures DESC, task LIMIT $2", runID, limit)
}
