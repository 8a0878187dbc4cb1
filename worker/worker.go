// Package worker solves tasks and records their subtotals, for other Go programs: for a
// cluster with Serve, for one local run with Compute, and as a check with Recount.
//
// It keeps the names of the first release, and will not grow. The loop is in internal/work,
// and each of the three methods gives that a Source from internal/source.
package worker

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/source"
	"github.com/nqueens/nqueens/internal/work"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// DefaultHeartbeat is how often a worker says that it is alive. After four
// silent intervals its tasks go to others.
const DefaultHeartbeat = work.DefaultHeartbeat

// Solver is what one thread computes with. A *search.Solver is one.
type Solver work.Solver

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

func (c Config) inner() work.Config {
	config := work.Config{Host: c.Host, Threads: c.Threads, Kernel: c.Kernel, Heartbeat: c.Heartbeat, Log: c.Log, OnTask: c.OnTask, OnOutage: c.OnOutage}
	if c.NewSolver != nil {
		config.NewSolver = func(kernel search.Kernel) (work.Solver, error) { return c.NewSolver(kernel) }
	}
	return config
}

// Worker is a set of threads that have each passed a self-check. It does one thing at a time.
type Worker struct {
	db   *database.DB
	loop *work.Worker
}

// New makes a worker, after checking its kernel against known answers.
func New(ctx context.Context, st *store.Store, config Config) (*Worker, error) {
	loop, err := work.New(ctx, config.inner())
	if err != nil {
		return nil, err
	}
	return &Worker{(*database.DB)(st), loop}, nil
}

// Host is the name that is stored with the worker's subtotals.
func (w *Worker) Host() string { return w.loop.Host }

// Health is nil unless the worker's last heartbeat failed.
func (w *Worker) Health() error { return w.loop.Health() }

// Serve takes jobs from the queue until ctx ends, through any outage. Then it
// saves what is finished and hands back the rest, within about three seconds.
//
// Deprecated: other programs cannot make a queue; run nqueens worker.
func (w *Worker) Serve(ctx context.Context, q *queue.Queue) error {
	return source.Serve(ctx, w.db, q, w.loop)
}

// Compute counts a local run in this process, beside any other process that
// does the same. A few times a second it calls settle, which must judge the new
// answers; it returns once that says that it is no longer running here.
//
// Deprecated: other programs cannot judge answers; run nqueens resume.
func (w *Worker) Compute(ctx context.Context, run store.Run, settle func(context.Context) (store.Run, error)) error {
	stored, err := w.db.Run(ctx, model.RunKey{ID: run.ID, UID: run.UID})
	if err != nil {
		return err
	}
	local, err := source.Local(w.db, w.loop, stored, func(ctx context.Context) (model.Run, error) {
		settled, err := settle(ctx)
		if err != nil {
			return stored, err
		}
		now, err := w.db.Run(ctx, stored.RunKey)
		now.State, now.Mode = model.State(settled.State), model.Mode(settled.Mode)
		return now, err
	})
	if err != nil {
		return err
	}
	return w.loop.Work(ctx, local)
}

// Recount counts the tasks of stored answers again and records the new answers
// beside them. Unless the worker was given a kernel, each recount uses another
// one than the stored answer did, if there is one that suits. It calls report for each
// pair, one call at a time.
func (w *Worker) Recount(ctx context.Context, run store.Run, answers iter.Seq2[store.Answer, error], report func(stored, fresh store.Answer)) error {
	stored, err := w.db.Run(ctx, model.RunKey{ID: run.ID, UID: run.UID})
	if err != nil {
		return err
	}
	sample := func(yield func([]model.Answer, error) bool) {
		for a, err := range answers {
			claim := model.Answer{
				Task: a.Task, Round: a.Round, Subtotal: a.Subtotal, Host: a.Host, Kernel: a.Kernel, Build: a.Build, CPU: a.CPU,
				Seq: a.Seq, Verdict: model.Verdict(a.Verdict), RecordedAt: a.RecordedAt,
			}
			if !yield([]model.Answer{claim}, err) {
				return
			}
		}
	}
	outer := func(a model.Answer) store.Answer {
		return store.Answer{
			Task: a.Task, Round: a.Round, Subtotal: a.Subtotal, Host: a.Host, Kernel: a.Kernel, Build: a.Build, CPU: a.CPU,
			Seq: a.Seq, Verdict: store.Verdict(a.Verdict), RecordedAt: a.RecordedAt,
		}
	}
	recounts, err := source.Recounts(w.db, w.loop, stored, sample, func(claims []model.Answer, fresh model.Answer) { report(outer(claims[0]), outer(fresh)) })
	if err != nil {
		return err
	}
	return w.loop.Work(ctx, recounts)
}
