package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// lent is a condition on jobs: a token's worker has it now.
const lent = "lent_to IS NOT NULL AND process = lent_to"

// heldByToken counts the jobs of the token whose ID is $1.
const heldByToken = "(SELECT count(*) FROM jobs WHERE token = $1 AND " + lent + ")"

// RenewBorrowed is Heartbeat for a token's worker, and reports whether that is listed already, and is to drain.
// One that has a job which is not overdue stays active for a time.
func (s *DB) RenewBorrowed(ctx context.Context, p model.Process, interval, active time.Duration) (listed, draining bool, err error) {
	rows, err := collect(ctx, s.session, oneColumn[bool], `
		UPDATE processes SET host = $8, tasks_done = $3, rate = $4, seen_at = {now}, expires_at = {now} + $5, draining = draining OR $7,
			active_until = CASE WHEN active_until > {now} + $6 OR EXISTS (
				SELECT 1 FROM jobs WHERE token = $1 AND lent_to = $2 AND process = $2 AND due_at > {now}) THEN {now} + $6 ELSE active_until END
		WHERE id = $2 AND {unsynced} RETURNING draining`,
		p.Token, p.ID, p.TasksDone, p.Rate, (model.MissedBeats * interval).Milliseconds(), active.Milliseconds(), p.Draining, p.Host)
	return len(rows) > 0, len(rows) > 0 && rows[0], err
}

// CountBorrowed is how many workers of a token are listed. If that is the given number or more,
// it first forgets the lost ones.
func (s *DB) CountBorrowed(ctx context.Context, token string, most int) (int, error) {
	const count = "SELECT count(*) FROM processes WHERE token = $1"
	if listed, err := scalar[int](ctx, s.session, count, token); err != nil || listed < most {
		return listed, err
	}
	if _, err := s.exec(ctx, "DELETE FROM processes WHERE token = $1 AND NOT {live}", token); err != nil {
		return 0, err
	}
	return scalar[int](ctx, s.session, count, token)
}

// SetActive has a token's worker count as active for a time. It returns the worker's ID, host, token and
// plan version, or false if it is not live.
func (s *DB) SetActive(ctx context.Context, process string, period time.Duration) (model.Process, bool, error) {
	found, err := collect(ctx, s.session, func(p *model.Process) []any { return []any{&p.ID, &p.Host, &p.Token, &p.PlanVersion, &p.Distrusted} }, `
		UPDATE processes SET active_until = {now} + $2 WHERE id = $1 AND {live} AND {unsynced}
		RETURNING id, host, token, plan_version, host IN (SELECT host FROM distrusted)`, process, period.Milliseconds())
	if len(found) == 0 {
		return model.Process{}, false, err
	}
	return found[0], true, err
}

const unclaimed = "task = $2 AND round = $3 AND state <> 'running' AND " + unanswered

// UnclaimedJob finds a job that nobody has claimed or answered.
func (s *DB) UnclaimedJob(ctx context.Context, runID, task, round int64) (model.Job, bool, error) {
	jobs, err := s.jobsWhere(ctx, "run_id = $1 AND "+unclaimed, runID, task, round)
	if len(jobs) == 0 {
		return model.Job{}, false, err
	}
	return jobs[0], true, err
}

// Unqueue makes a job whose message was taken for nothing wait to go out again.
func (s *DB) Unqueue(ctx context.Context, job model.Job, pause time.Duration) error {
	_, err := s.exec(ctx, "UPDATE jobs SET state = 'waiting', not_before = {now} + $4 WHERE run_id = $1 AND "+unclaimed+" AND {unsynced}",
		job.RunID, job.Task, job.Round, pause.Milliseconds())
	return err
}

// Lend is Claim for a token's worker, and also stores the job's Avoid. It returns false as
// well if the token is revoked, expired or distrusted, or holds its allowance.
func (s *DB) Lend(ctx context.Context, run model.Run, job model.Job, loan model.Loan) (bool, error) {
	taken, err := s.exec(ctx, `
		UPDATE jobs SET state = 'running', process = $4, lost = false, avoid = $5, token = $1, lent_to = $4, lent_at = {now}, due_at = {now} + $6
		WHERE run_id = (SELECT id FROM runs WHERE uid = $7 AND fingerprint = $8 AND state = 'running' AND mode = 'queued') AND `+unclaimed+`
		AND EXISTS (SELECT 1 FROM tokens WHERE id = $1 AND `+validToken+` AND name NOT IN (SELECT host FROM distrusted))
		AND NOT EXISTS (SELECT 1 FROM distrusted WHERE host = $10)
		AND `+heldByToken+` < $9 AND {unsynced}`,
		loan.Token.ID, job.Task, job.Round, loan.Process, asJSON(&job.Avoid), loan.Period.Milliseconds(), run.UID, run.Fingerprint, loan.Allowance, loan.Host)
	return taken > 0, err
}

// HeldBy is the number of jobs that a token's workers have.
func (s *DB) HeldBy(ctx context.Context, token string) (int64, error) {
	return scalar[int64](ctx, s.session, "SELECT "+heldByToken, token)
}

// LoansOlderThan lists the unanswered jobs that a token's worker was lent more than some time ago.
func (s *DB) LoansOlderThan(ctx context.Context, p model.Process, age time.Duration) ([]model.Job, error) {
	return s.jobsWhere(ctx, "token = $1 AND lent_to = $2 AND process = $2 AND lent_at < {now} - $3 AND "+unanswered, p.Token, p.ID, age.Milliseconds())
}

// FreeOverdue frees the overdue jobs of runs that have sent all their tasks, and any that are overdue by more
// than the grace. Their hosts have lapsed, so such a run does not wait for their other loans either.
// It returns the number of jobs freed.
func (s *DB) FreeOverdue(ctx context.Context, grace time.Duration) (int64, error) {
	// A loan from before the clock was set back starts again.
	if _, err := s.exec(ctx, "UPDATE jobs SET due_at = {now} + due_at - lent_at, lent_at = {now} WHERE "+lent+" AND lent_at > {future}"); err != nil {
		return 0, err
	}
	const awaited = "run_id IN (SELECT id FROM runs WHERE next_task >= plan_tasks)"
	const overdue = "due_at < {now} AND (due_at < {now} - $1 OR " + awaited + ")"
	if err := s.noteLapses(ctx, overdue, grace.Milliseconds()); err != nil {
		return 0, err
	}
	return s.exec(ctx, makeLost+lent+" AND ("+overdue+" OR "+awaited+` AND lent_at < (
		SELECT lapsed_at FROM lapses JOIN processes ON processes.host = lapses.host WHERE processes.id = jobs.process)) AND `+unanswered, grace.Milliseconds())
}

// NoteLapse notes that the host to which a job is lent, if any, has lapsed.
func (s *DB) NoteLapse(ctx context.Context, job model.Job) error {
	return s.noteLapses(ctx, "run_id = $1 AND task = $2 AND round = $3", job.RunID, job.Task, job.Round)
}

func (s *DB) noteLapses(ctx context.Context, condition string, args ...any) error {
	_, err := s.exec(ctx, `INSERT INTO lapses (host, lapsed_at)
		SELECT DISTINCT host, {now} FROM processes WHERE id IN (SELECT process FROM jobs WHERE `+lent+" AND "+condition+" AND "+unanswered+`)
		ON CONFLICT (host) DO UPDATE SET lapsed_at = excluded.lapsed_at`, args...)
	return err
}

// EndLapses notes that some hosts have answered.
func (l *Ledger) EndLapses(ctx context.Context, hosts []string) error {
	var rows table
	for _, host := range hosts {
		rows.add(host)
	}
	_, err := l.exec(ctx, "DELETE FROM lapses WHERE host IN (SELECT value->>0 FROM {rows})", asJSON(&rows))
	return err
}
