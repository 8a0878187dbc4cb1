package database

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// missedBeats is how many heartbeats a process may miss before it counts as lost.
const missedBeats = 4

// Heartbeat says that a process is alive and will say so again within the
// interval. After four intervals of silence it counts as lost.
func (s *DB) Heartbeat(ctx context.Context, p model.Process, interval time.Duration) error {
	_, err := s.exec(ctx, `
		INSERT INTO processes (id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done, rate, trouble,
			run_id, started_at, seen_at, expires_at, token)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, {now}, {now}, {now} + $14, $15)
		ON CONFLICT (id) DO UPDATE SET tasks_done = excluded.tasks_done, rate = excluded.rate, trouble = excluded.trouble,
			seen_at = excluded.seen_at, expires_at = excluded.expires_at`,
		p.ID, p.Role, p.Host, p.Machine, p.PID, p.Build, p.PlanVersion, p.Kernel, p.Threads, p.TasksDone, p.Rate, p.Trouble,
		p.Run, (missedBeats * interval).Milliseconds(), p.Token)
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

// ForgetLost removes the processes that were lost longer ago than age.
func (s *DB) ForgetLost(ctx context.Context, age time.Duration) error {
	_, err := s.exec(ctx, "DELETE FROM processes WHERE expires_at < {now} - $1", age.Milliseconds())
	return err
}

// Processes lists the live and the recently lost processes, oldest first.
func (s *DB) Processes(ctx context.Context) ([]model.Process, error) { return s.processes(ctx) }

func (s session) processes(ctx context.Context) ([]model.Process, error) {
	fields := func(p *model.Process) []any {
		return []any{
			&p.ID, &p.Role, &p.Host, &p.Machine, &p.PID, &p.Build, &p.PlanVersion, &p.Kernel, &p.Threads, &p.TasksDone,
			&p.Rate, &p.Trouble, &p.Run, millis{&p.StartedAt}, millis{&p.SeenAt}, &p.Live, &p.Distrusted, &p.Token, &p.Idle,
		}
	}
	return collect(ctx, s, fields, `
		SELECT id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done,
			rate, trouble, run_id, started_at, seen_at, expires_at > {now}, host IN (SELECT host FROM distrusted),
			token, token <> '' AND active_until < {now}
		FROM processes ORDER BY started_at, id`)
}
