package store

import (
	"context"
	"crypto/rand"
	"os"
	"time"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/search"
)

// Role is what a process does.
type Role string

// The roles.
const (
	RoleScheduler Role = "scheduler"
	RoleWorker    Role = "worker"
	RoleLocal     Role = "local" // computes one local run
)

// missedBeats is how many heartbeats a process may miss before it counts as lost.
const missedBeats = 4

// Process is a program that says, by its heartbeat, that it is at work on the database.
type Process struct {
	ID          string
	Role        Role
	Run         int64  // the ID of the run that a local process computes
	Host        string // the name stored with its answers
	Machine     string // the operating system's name for where PID runs
	PID         int
	Build       string
	PlanVersion int // the newest that it knows
	Kernel      search.Kernel
	Threads     int
	TasksDone   int64
	Rate        float64 // recent tasks a second
	Trouble     string  // what keeps it from working, if it knows

	// The rest is filled in by Processes.
	StartedAt  time.Time
	SeenAt     time.Time
	Live       bool
	Distrusted bool
}

// NewProcess describes the calling program under a new ID.
func NewProcess(role Role) Process {
	machine, err := os.Hostname()
	if err != nil {
		machine = "unknown"
	}
	return Process{
		ID: rand.Text(), Role: role, Host: machine, Machine: machine, PID: os.Getpid(),
		Build: buildinfo.String(), PlanVersion: search.PlanVersion,
	}
}

// Heartbeat says that a process is alive and will say so again within the
// interval. After four intervals of silence it counts as lost.
func (s *Store) Heartbeat(ctx context.Context, p Process, interval time.Duration) error {
	_, err := s.exec(ctx, `
		INSERT INTO processes (id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done, rate, trouble,
			run_id, started_at, seen_at, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, {now}, {now}, {now} + $14)
		ON CONFLICT (id) DO UPDATE SET tasks_done = excluded.tasks_done, rate = excluded.rate, trouble = excluded.trouble,
			seen_at = excluded.seen_at, expires_at = excluded.expires_at`,
		p.ID, p.Role, p.Host, p.Machine, p.PID, p.Build, p.PlanVersion, p.Kernel, p.Threads, p.TasksDone, p.Rate, p.Trouble,
		p.Run, (missedBeats * interval).Milliseconds())
	return err
}

// Leave removes a process, and hands back the jobs that it has not answered.
func (s *Store) Leave(ctx context.Context, process string) error {
	return s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, makeLost+"state = 'running' AND process = $1 AND "+unanswered, process); err != nil {
			return err
		}
		_, err := tx.exec(ctx, "DELETE FROM processes WHERE id = $1", process)
		return err
	})
}

// ForgetLost removes the processes that were lost longer ago than age.
func (s *Store) ForgetLost(ctx context.Context, age time.Duration) error {
	_, err := s.exec(ctx, "DELETE FROM processes WHERE expires_at < {now} - $1", age.Milliseconds())
	return err
}

// Processes lists the live and the recently lost processes, oldest first.
func (s *Store) Processes(ctx context.Context) ([]Process, error) {
	fields := func(p *Process) []any {
		return []any{
			&p.ID, &p.Role, &p.Host, &p.Machine, &p.PID, &p.Build, &p.PlanVersion, &p.Kernel, &p.Threads, &p.TasksDone,
			&p.Rate, &p.Trouble, &p.Run, millis{&p.StartedAt}, millis{&p.SeenAt}, &p.Live, &p.Distrusted,
		}
	}
	return collect(ctx, s.session, fields, `
		SELECT id, role, host, machine, pid, build, plan_version, kernel, threads, tasks_done,
			rate, trouble, run_id, started_at, seen_at, expires_at > {now}, host IN (SELECT host FROM distrusted)
		FROM processes ORDER BY started_at, id`)
}

func (s session) liveHosts(ctx context.Context, planVersion int) ([]string, error) {
	return collect(ctx, s, oneColumn[string], `
		SELECT DISTINCT host FROM processes WHERE role = 'worker' AND expires_at > {now} AND plan_version >= $1
		AND host NOT IN (SELECT host FROM distrusted)`, planVersion)
}

// Distrusted lists the distrusted hosts.
func (s *Store) Distrusted(ctx context.Context) ([]string, error) { return s.distrusted(ctx) }

func (s session) distrusted(ctx context.Context) ([]string, error) {
	return collect(ctx, s, oneColumn[string], "SELECT host FROM distrusted ORDER BY host")
}

// SetDistrusted bars a host's workers from taking jobs, or lifts the bar. It
// leaves stored answers alone; the aggregator withdraws them.
func (s *Store) SetDistrusted(ctx context.Context, host string, distrusted bool) error {
	statement := "DELETE FROM distrusted WHERE host = $1"
	if distrusted {
		statement = "INSERT INTO distrusted (host) VALUES ($1) ON CONFLICT DO NOTHING"
	}
	_, err := s.exec(ctx, statement, host)
	return err
}

// KnowsHost reports whether a host has a process or an answer in the database.
func (s *Store) KnowsHost(ctx context.Context, host string) (bool, error) {
	return scalar[bool](ctx, s.session, `SELECT CASE
		WHEN EXISTS (SELECT 1 FROM shares WHERE host = $1) OR EXISTS (SELECT 1 FROM processes WHERE host = $1)
			OR EXISTS (SELECT 1 FROM inbox WHERE host = $1) THEN true
		ELSE EXISTS (SELECT 1 FROM answers WHERE host = $1) END`, host)
}
