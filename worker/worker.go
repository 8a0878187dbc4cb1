// Package worker solves tasks and records their subtotals: for a cluster with
// Serve, for one local run with Compute, and as a check with Recount.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/big"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// DefaultHeartbeat is how often a worker says that it is alive. After four
// silent intervals its tasks go to others.
const DefaultHeartbeat = 5 * time.Second

// Solver is what one thread computes with. A *search.Solver is one.
type Solver interface {
	Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error)
	Kernel(plan *search.Plan, task int64) search.Kernel
	SelfCheck(ctx context.Context) error
}

// Config holds a worker's settings. Each may be left zero.
type Config struct {
	Host      string        // stored with each subtotal; by default the machine's name
	Threads   int           // by default one for each core
	Kernel    search.Kernel // by default the fastest
	Heartbeat time.Duration
	Log       *slog.Logger
	// NewSolver makes each thread's solvers; by default search.NewSolver does.
	NewSolver func(search.Kernel) (Solver, error)
	// OnTask is called, from any goroutine, when a solver has finished a task or failed on it.
	OnTask func(cpu time.Duration, err error)
	// OnOutage is called, from any goroutine, when the worker starts to wait for the database.
	OnOutage func(error)
}

// Worker is a set of threads that have each passed a self-check. It does one thing at a time.
type Worker struct {
	store  *store.Store
	config Config
	log    *slog.Logger
	kernel search.Kernel
	idle   chan thread
	health atomic.Pointer[error]
}

// thread is the solvers that one task at a time may use.
type thread map[search.Kernel]Solver

// New makes a worker, after checking its kernel against known answers.
func New(ctx context.Context, st *store.Store, config Config) (*Worker, error) {
	if config.Threads < 0 || config.Heartbeat < 0 {
		return nil, fmt.Errorf("a worker cannot have %d threads and a heartbeat of %v", config.Threads, config.Heartbeat)
	}
	config.Host = cmp.Or(config.Host, store.NewProcess(store.RoleWorker).Host)
	config.Threads = cmp.Or(config.Threads, runtime.GOMAXPROCS(0))
	config.Heartbeat = cmp.Or(config.Heartbeat, DefaultHeartbeat)
	config.Kernel = cmp.Or(config.Kernel, search.Auto)
	if config.NewSolver == nil {
		config.NewSolver = func(kernel search.Kernel) (Solver, error) { return search.NewSolver(kernel) }
	}
	w := &Worker{
		store: st, config: config, log: logging.Throttled(config.Log),
		kernel: config.Kernel, idle: make(chan thread, config.Threads),
	}
	if w.kernel == search.Auto {
		w.kernel = search.Kernels()[0]
	}
	first := thread{}
	if _, err := w.solver(ctx, first, w.kernel); err != nil {
		return nil, err
	}
	w.idle <- first
	for range config.Threads - 1 {
		w.idle <- thread{}
	}
	return w, nil
}

// Host is the name that is stored with the worker's subtotals.
func (w *Worker) Host() string { return w.config.Host }

// Health is nil unless the worker's last heartbeat failed.
func (w *Worker) Health() error {
	if err := w.health.Load(); err != nil {
		return *err
	}
	return nil
}

func (w *Worker) solver(ctx context.Context, t thread, kernel search.Kernel) (Solver, error) {
	if solver, ok := t[kernel]; ok {
		return solver, nil
	}
	solver, err := w.config.NewSolver(kernel)
	if err != nil {
		return nil, err
	}
	if err := solver.SelfCheck(ctx); err != nil {
		return nil, err
	}
	t[kernel] = solver
	return solver, nil
}

// solve waits for a thread and counts a task on it. The answer lacks its host and round.
func (w *Worker) solve(ctx context.Context, plan *search.Plan, task int64, kernel search.Kernel) (answer store.Answer, err error) {
	var t thread
	select {
	case t = <-w.idle:
	case <-ctx.Done():
		return answer, ctx.Err()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the solver panicked: %v", cause)
		}
		if err != nil {
			// Nothing that was left half done may reach the next task.
			clear(t)
		}
		w.idle <- t
		if w.config.OnTask != nil && ctx.Err() == nil {
			w.config.OnTask(answer.CPU, err)
		}
	}()
	solver, err := w.solver(ctx, t, kernel)
	if err != nil {
		return answer, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	subtotal, err := solver.Solve(ctx, plan, task)
	if err == nil && (subtotal == nil || subtotal.Sign() < 0) {
		err = fmt.Errorf("the solver gave the impossible subtotal %v", subtotal)
	}
	return store.Answer{Task: task, Subtotal: subtotal, Kernel: solver.Kernel(plan, task), CPU: cputime.Thread() - start}, err
}
