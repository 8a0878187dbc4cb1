package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Role is what a process does.
type Role string

// The roles.
const (
	RoleScheduler = Role(model.RoleScheduler)
	RoleWorker    = Role(model.RoleWorker)
	RoleLocal     = Role(model.RoleLocal) // computes one local run, or verifies one
)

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

func outerProcess(p model.Process) Process {
	if p.Role == model.RoleVerify {
		p.Role, p.Run = model.RoleLocal, 0
	}
	return Process{
		p.ID, Role(p.Role), p.Run, p.Host, p.Machine, p.PID, p.Build, p.PlanVersion, p.Kernel, p.Threads, p.TasksDone, p.Rate, p.Trouble,
		p.StartedAt, p.SeenAt, p.Live, p.Distrusted,
	}
}

func (p Process) inner() model.Process {
	return model.Process{
		ID: p.ID, Role: model.Role(p.Role), Run: p.Run, Host: p.Host, Machine: p.Machine, PID: p.PID, Build: p.Build,
		PlanVersion: p.PlanVersion, Kernel: p.Kernel, Threads: p.Threads, TasksDone: p.TasksDone, Rate: p.Rate, Trouble: p.Trouble,
	}
}

// NewProcess describes the calling program under a new ID.
func NewProcess(role Role) Process { return outerProcess(model.NewProcess(model.Role(role))) }

// Processes lists the live and the recently lost processes, oldest first.
func (s *Store) Processes(ctx context.Context) ([]Process, error) {
	processes, err := s.db().Processes(ctx)
	return each(processes, outerProcess), err
}

// Distrusted lists the distrusted hosts.
func (s *Store) Distrusted(ctx context.Context) ([]string, error) {
	bars, err := s.db().Bars(ctx)
	return each(bars, func(b model.Bar) string { return b.Host }), err
}

// SetDistrusted bars a host's workers from taking jobs, or lifts the bar. It leaves stored
// answers alone; they are withdrawn from a queued run before that can have a total.
func (s *Store) SetDistrusted(ctx context.Context, host string, distrusted bool) error {
	if distrusted {
		return s.db().SetBar(ctx, model.Bar{Host: host})
	}
	return s.db().LiftBar(ctx, host)
}

// KnowsHost reports whether a host has a process or an answer in the database.
func (s *Store) KnowsHost(ctx context.Context, host string) (bool, error) {
	return s.db().KnowsHost(ctx, host)
}

// Heartbeat says that a process is alive and will say so again within the interval.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Heartbeat(ctx context.Context, p Process, interval time.Duration) error {
	return s.db().Heartbeat(ctx, p.inner(), interval)
}

// Leave removes a process, and hands back the jobs that it has not answered.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Leave(ctx context.Context, process string) error { return s.db().Leave(ctx, process) }

// ForgetLost removes the processes that were lost longer ago than age.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) ForgetLost(ctx context.Context, age time.Duration) error {
	return s.db().ForgetLost(ctx, age)
}
