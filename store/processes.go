package store

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

type (
	// Role is what a process does.
	Role = model.Role
	// Process is a program that says, by its heartbeat, that it is at work on the database.
	Process = model.Process
)

// The roles.
const (
	RoleScheduler = model.RoleScheduler
	RoleWorker    = model.RoleWorker
	RoleLocal     = model.RoleLocal // computes one local run, or verifies one
)

// NewProcess describes the calling program under a new ID.
func NewProcess(role Role) Process { return model.NewProcess(role) }

// Processes lists the live and the recently lost processes, oldest first.
func (s *Store) Processes(ctx context.Context) ([]Process, error) {
	processes, err := s.db().Processes(ctx)
	for i, p := range processes {
		if p.Role == model.RoleVerify {
			processes[i].Role, processes[i].Run = RoleLocal, 0
		}
	}
	return processes, err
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
	return s.db().Heartbeat(ctx, p, interval)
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
