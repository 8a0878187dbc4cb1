package store

import (
	"cmp"
	"context"
	"slices"
)

// Reason says why a task is to be counted.
type Reason string

// The reasons for a job.
const (
	First   Reason = "first"   // it has no answer
	Recount Reason = "recount" // its answer is to be checked
	Dispute Reason = "dispute" // its answers differ
)

// A job is waiting, then on the queue, then running. A local run skips the queue.
const (
	jobWaiting = "waiting"
	jobQueued  = "queued"
	jobRunning = "running"
)

// Job is a count of one task that was asked for and has no answer yet.
type Job struct {
	RunID   int64
	Task    int64
	Round   int64 // tells this request from the earlier ones for the task
	Reason  Reason
	Avoid   []string // hosts that should count it only if there is no other
	Attempt int64    // how often it has been sent out
	Lost    bool     // it was sent before, and should go ahead of others

	Failures int64  // errors of the solver, not of the machinery
	Failure  string // the last of them
	FailedOn string // and its host
}

const jobColumns = "run_id, task, round, reason, avoid, attempt, lost, failures, failure, failed_on"

func jobFields(j *Job) []any {
	return []any{&j.RunID, &j.Task, &j.Round, &j.Reason, asJSON(&j.Avoid), &j.Attempt, &j.Lost, &j.Failures, &j.Failure, &j.FailedOn}
}

// Dispatch marks up to limit jobs of a running, queued run as being on the queue, and
// returns them: lost jobs first, then other waiting ones, then the next tasks.
func (s *Store) Dispatch(ctx context.Context, runID int64, limit int) ([]Job, error) {
	return s.take(ctx, runID, Queued, limit, jobQueued, "")
}

// ClaimNext is like Dispatch for a local run: it gives the jobs straight to a process.
func (s *Store) ClaimNext(ctx context.Context, runID int64, process string, limit int) ([]Job, error) {
	return s.take(ctx, runID, Local, limit, jobRunning, process)
}

func (s *Store) take(ctx context.Context, runID int64, mode Mode, limit int, state, process string) (jobs []Job, err error) {
	_, err = s.Update(ctx, runID, func(l *Ledger) error {
		if l.Run.State != Running || l.Run.Mode != mode || limit <= 0 {
			return nil
		}
		jobs, err = collect(ctx, l.session, jobFields, `
			UPDATE jobs SET state = $3, process = $4, attempt = attempt + 1
			WHERE run_id = $1 AND state = 'waiting' AND task IN (
				SELECT task FROM jobs WHERE run_id = $1 AND state = 'waiting' AND not_before <= {now}
				ORDER BY lost DESC, task LIMIT $2)
			RETURNING `+jobColumns, runID, limit, state, process)
		if err != nil {
			return err
		}
		slices.SortFunc(jobs, func(a, b Job) int { return cmp.Compare(a.Task, b.Task) })
		fresh, err := l.findWork(ctx, limit-len(jobs))
		if err != nil {
			return err
		}
		jobs = append(jobs, fresh...)
		return l.insertJobs(ctx, fresh, state, process)
	})
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// findWork moves the run's cursor on, and returns a job for each task passed
// that needs one. It gives up after a long stretch of finished tasks, so that
// the run is never locked for long.
func (l *Ledger) findWork(ctx context.Context, limit int) ([]Job, error) {
	const longestScan = 1 << 16
	run := &l.Run
	var jobs []Job
	for span := int64(limit); len(jobs) < limit && run.Unsent() > 0; span = max(2*span, 64) {
		from := run.Shard.Below(run.nextTask)
		to := min(from+span, run.Tasks())
		known, err := l.history(ctx, run.Shard.Task(from), run.Shard.Task(to-1))
		if err != nil {
			return nil, err
		}
		for position := from; position < to && len(jobs) < limit; position++ {
			task := run.Shard.Task(position)
			run.nextTask = task + 1
			if past := known[task]; past.needs(run.Rechecking) != "" {
				jobs = append(jobs, Job{
					RunID: run.ID, Task: task, Round: max(past.answers, past.nextRound), Reason: past.needs(run.Rechecking), Avoid: past.hosts, Attempt: 1,
				})
			}
		}
		if span >= longestScan {
			break
		}
	}
	return jobs, nil
}

// taskHistory is what is already stored about a task.
type taskHistory struct {
	hasJob, accepted  bool
	answers, standing int64 // standing answers are those not withdrawn
	nextRound         int64 // above that of every answer
	hosts             []string
}

func (h taskHistory) needs(rechecking bool) Reason {
	switch {
	case h.hasJob:
		return ""
	case h.standing == 0:
		return First
	case !h.accepted:
		return Dispute
	case rechecking && h.standing == 1:
		return Recount
	}
	return ""
}

func (l *Ledger) history(ctx context.Context, first, last int64) (map[int64]taskHistory, error) {
	// A row without a verdict is a job.
	rows, err := collect(ctx, l.session, func(a *Answer) []any { return []any{&a.Task, &a.Verdict, &a.Host, &a.Round} }, `
		SELECT task, verdict, host, round FROM answers WHERE run_id = $1 AND task BETWEEN $2 AND $3
		UNION ALL SELECT task, '', '', round FROM jobs WHERE run_id = $1 AND task BETWEEN $2 AND $3`, l.Run.ID, first, last)
	known := make(map[int64]taskHistory, len(rows))
	for _, row := range rows {
		h := known[row.Task]
		if row.Verdict == "" {
			h.hasJob = true
		} else {
			h.answers++
			h.nextRound = max(h.nextRound, row.Round+1)
			h.hosts = append(h.hosts, row.Host)
			h.accepted = h.accepted || row.Verdict == Accepted
			if row.Verdict != Withdrawn {
				h.standing++
			}
		}
		known[row.Task] = h
	}
	return known, err
}

func (l *Ledger) insertJobs(ctx context.Context, jobs []Job, state, process string) error {
	var rows table
	for _, job := range jobs {
		avoid, err := asJSON(&job.Avoid).Value()
		if err != nil {
			return err
		}
		rows.add(job.Task, job.Round, job.Reason, avoid, job.Attempt, state, process)
	}
	return l.insert(ctx, rows, `
		INSERT INTO jobs (run_id, task, round, reason, avoid, attempt, state, process)
		SELECT $2, CAST(value->>0 AS bigint), CAST(value->>1 AS bigint), value->>2, value->>3,
			CAST(value->>4 AS bigint), value->>5, value->>6 FROM {rows}`)
}

// Backlog counts a run's open jobs.
type Backlog struct {
	RunID   int64
	Ready   int64 // waiting, and free to go
	Lost    int64 // those of the ready ones that go ahead
	Queued  int64
	Running int64 // in a live process
	Failing int64
}

// Backlogs returns the backlog of each run that has open jobs, by run ID.
func (s *Store) Backlogs(ctx context.Context) (map[int64]Backlog, error) {
	fields := func(b *Backlog) []any { return []any{&b.RunID, &b.Ready, &b.Lost, &b.Queued, &b.Running, &b.Failing} }
	rows, err := collect(ctx, s.session, fields, `
		SELECT run_id,
			count(*) FILTER (WHERE state = 'waiting' AND not_before <= {now}),
			count(*) FILTER (WHERE state = 'waiting' AND not_before <= {now} AND lost),
			count(*) FILTER (WHERE state = 'queued'),
			count(*) FILTER (WHERE state = 'running' AND process IN (SELECT id FROM processes WHERE expires_at > {now})),
			count(*) FILTER (WHERE failures > 0)
		FROM jobs GROUP BY run_id`)
	backlogs := make(map[int64]Backlog, len(rows))
	for _, backlog := range rows {
		backlogs[backlog.RunID] = backlog
	}
	return backlogs, err
}

// QueuedJobs lists the jobs that should be on the queue.
func (s *Store) QueuedJobs(ctx context.Context) ([]Job, error) {
	return collect(ctx, s.session, jobFields, "SELECT "+jobColumns+" FROM jobs WHERE state = 'queued'")
}

// FailingJobs lists up to limit open jobs of a run that a solver failed on, worst first.
func (s *Store) FailingJobs(ctx context.Context, runID int64, limit int) ([]Job, error) {
	return collect(ctx, s.session, jobFields, "SELECT "+jobColumns+
		" FROM jobs WHERE run_id = $1 AND failures > 0 ORDER BY failures DESC, task LIMIT $2", runID, limit)
}
