package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// Heartbeat says that a process is alive and will say so again within the
// interval. After four intervals of silence it counts as lost.
func (s *DB) Heartbeat(ctx context.Context, p model.Process, interval time.Duration) error {
	_, err := s.exec(ctx, `
		INSERT INTO processes (id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done, rate, trouble,
			run_id, started_at, seen_at, expires_at, token, draining)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, {now}, {now}, {now} + $14, $15, $16)
		ON CONFLICT (id) DO UPDATE SET tasks_done = excluded.tasks_done, rate = excluded.rate, trouble = excluded.trouble,
			run_id = excluded.run_id, seen_at = excluded.seen_at, expires_at = excluded.expires_at,
			draining = processes.draining OR excluded.draining`,
		p.ID, p.Role, p.Host, p.Machine, p.PID, p.Build, p.PlanVersion, p.Kernel, p.Threads, p.TasksDone, p.Rate, p.Trouble,
		p.Run, (model.MissedBeats * interval).Milliseconds(), p.Token, p.Draining)
	return err
}

// Leave removes a process, and hands back the jobs that it has not answered.
func (s *DB) Leave(ctx context.Context, process string) error {
	return s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, makeLost+"state = 'running' AND process = $1 AND "+unanswered, process); err != nil {
			return err
		}
		_, err := tx.exec(ctx, "DELETE FROM processes WHERE id = $1", process)
		return err
	})
}

// Drain asks a host's or a token's live workers to take no more jobs, and returns their number.
func (s *DB) Drain(ctx context.Context, host string) (int64, error) {
	return s.exec(ctx, `UPDATE processes SET draining = true
		WHERE (host = $1 OR token IN (SELECT id FROM tokens WHERE name = $1)) AND role = 'worker' AND {live}`, host)
}

// IsDraining reports whether a process is to take no more jobs.
func (s *DB) IsDraining(ctx context.Context, process string) (bool, error) {
	return scalar[bool](ctx, s.session, "SELECT EXISTS (SELECT 1 FROM processes WHERE id = $1 AND draining)", process)
}

// SetFinding stores what is wrong with a worker.
func (s *DB) SetFinding(ctx context.Context, process string, finding model.Finding) error {
	_, err := s.exec(ctx, "UPDATE processes SET finding = $2 WHERE id = $1", process, finding)
	return err
}

// ForgetLost removes the processes that were lost longer ago than age, or before the clock was set back.
func (s *DB) ForgetLost(ctx context.Context, age time.Duration) error {
	_, err := s.exec(ctx, "DELETE FROM processes WHERE expires_at < {now} - $1 OR seen_at > {future}", age.Milliseconds())
	return err
}

// Processes lists the live and the recently lost processes, oldest first.
func (s *DB) Processes(ctx context.Context) ([]model.Process, error) { return s.processes(ctx) }

func (s session) processes(ctx context.Context) ([]model.Process, error) {
	fields := func(p *model.Process) []any {
		return []any{
			&p.ID, &p.Role, &p.Host, &p.Machine, &p.PID, &p.Build, &p.PlanVersion, &p.Kernel, &p.Threads, &p.TasksDone,
			&p.Rate, &p.Trouble, &p.Run, millis{&p.StartedAt}, millis{&p.SeenAt}, &p.Live, &p.Distrusted, &p.Token, &p.Idle,
			&p.Draining, &p.Finding, millis{&p.ExpiresAt}, &p.Own, &p.Lapsed,
		}
	}
	return collect(ctx, s, fields, `
		SELECT id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done,
			rate, trouble, run_id, started_at, seen_at, {live}, host IN (SELECT host FROM distrusted),
			token, token <> '' AND active_until < {now}, draining, finding, expires_at,
			token IN (SELECT id FROM tokens WHERE own), token <> '' AND host IN (SELECT host FROM lapses)
		FROM processes ORDER BY started_at, id`)
}
