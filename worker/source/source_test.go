package source_test

import (
	"context"
	"errors"
	"math/big"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/scheduler"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/remote"
	"github.com/nqueens/nqueens/worker/source"
)

const (
	q9        = 352
	heartbeat = 250 * time.Millisecond
)

// bench is a run of n=9, and a Source of its jobs.
type bench struct {
	*testing.T
	db     *store.DB
	run    model.Run
	source func(*worker.Worker) (worker.Source, error)
}

func newBench(t *testing.T, location string, mode model.Mode) *bench {
	db, plan := teststore.Open(t, location), must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9}, Method: search.Prefix, TasksWanted: 30}))
	return &bench{T: t, db: db, run: must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: mode}))}
}

func localBench(t *testing.T, location string) *bench {
	b := newBench(t, location, model.Local)
	b.source = func(w *worker.Worker) (worker.Source, error) {
		return source.Local(b.db, w, b.run, func(ctx context.Context) (model.Run, error) { return coordinator.Settle(ctx, b.db, b.run.RunKey) })
	}
	return b
}

func queueBench(t *testing.T) (*bench, *queue.Queue) {
	b, q := newBench(t, testserver.Database(t), model.Queued), must.Get(queue.Open(t.Context(), testserver.Redis(t).URL))
	t.Cleanup(func() { _ = q.Close() })
	b.source = func(w *worker.Worker) (worker.Source, error) { return source.Queue(b.db, q, w) }
	b.background(scheduler.New(b.db, q, scheduler.Config{Heartbeat: heartbeat}).Run)
	return b, q
}

func gatewayBench(t *testing.T) *bench {
	b, q := queueBench(t)
	g := must.Get(gateway.New(b.db, q, gateway.Config{Heartbeat: heartbeat}))
	server := httptest.NewServer(g.Handler())
	t.Cleanup(server.Close)
	b.background(g.Run)
	client := remote.NewClient(must.Get(remote.ParseURL(server.URL, false)), must.Get(coordinator.CreateToken(t.Context(), b.db, "ada", coordinator.TokenTerms{Own: true})))
	b.source = func(w *worker.Worker) (worker.Source, error) { return remote.NewSource(client, w, t.TempDir()) }
	return b
}

// eachSource runs a test on every Source that gives out a run's jobs.
func eachSource(t *testing.T, test func(*bench)) {
	t.Run("sqlite", func(t *testing.T) { test(localBench(t, filepath.Join(t.TempDir(), "test.db"))) })
	t.Run("postgres", func(t *testing.T) { test(localBench(t, testserver.Database(t))) })
	t.Run("queue", func(t *testing.T) {
		b, _ := queueBench(t)
		test(b)
	})
	t.Run("gateway", func(t *testing.T) { test(gatewayBench(t)) })
}

func (b *bench) background(do func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var done sync.WaitGroup
	done.Go(func() {
		if err := do(ctx); err != nil && ctx.Err() == nil {
			b.Error(err)
		}
	})
	stop = func() {
		cancel()
		done.Wait()
	}
	b.Cleanup(stop)
	return stop
}

// watched is a real solver that first calls a function.
type watched struct {
	*search.Solver
	before func(ctx context.Context, task int64) error
}

func (s watched) Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error) {
	if err := s.before(ctx, task); err != nil {
		return nil, err
	}
	return s.Solver.Solve(ctx, plan, task)
}

func (b *bench) work(before func(ctx context.Context, task int64) error) (stop func()) {
	w := must.Get(worker.New(b.Context(), worker.Config{Threads: 3, Heartbeat: heartbeat, NewSolver: func(kernel search.Kernel) (worker.Solver, error) {
		solver, err := search.NewSolver(kernel)
		return watched{solver, before}, err
	}}))
	jobs := must.Get(b.source(w))
	return b.background(func(ctx context.Context) error { return w.Work(ctx, jobs) })
}

func (b *bench) wantTotal() {
	b.Helper()
	var run coordinator.Standing
	testserver.Eventually(b.T, "the run ends", func() bool {
		run = must.Get(coordinator.Look(b.Context(), b.db, b.run.RunKey))
		return run.State != model.Running
	})
	if run.Total == nil || run.Total.Int64() != q9 {
		b.Errorf("the run is %s (%s), with total %v", run.State, run.Failure, run.Total)
	}
}

func TestEachJobIsGivenOutOnce(t *testing.T) {
	eachSource(t, func(b *bench) {
		var solved atomic.Int64
		b.work(func(context.Context, int64) error { solved.Add(1); return nil })
		if b.wantTotal(); solved.Load() != b.run.Tasks() {
			b.Errorf("%d counts of %d tasks", solved.Load(), b.run.Tasks())
		}
	})
}

func TestAJobThatIsHandedBackGoesOutAgain(t *testing.T) {
	eachSource(t, func(b *bench) {
		var failed atomic.Bool
		b.work(func(_ context.Context, task int64) error {
			if task == 7 && !failed.Swap(true) {
				return errors.New("out of memory")
			}
			return nil
		})
		if b.wantTotal(); !failed.Load() {
			b.Error("task 7 was never given out")
		}
	})
}

func TestLeavingKeepsWhatWasReportedAndFreesTheRest(t *testing.T) {
	const finished, threads = 10, 3
	eachSource(t, func(b *bench) {
		var begun, rest atomic.Int64
		stop := b.work(func(ctx context.Context, _ int64) error {
			if begun.Add(1) > finished {
				<-ctx.Done()
				return ctx.Err()
			}
			return nil
		})
		testserver.Eventually(b.T, "every thread is held up", func() bool { return begun.Load() == finished+threads })
		stop()
		for _, p := range must.Get(b.db.Processes(b.Context())) {
			if p.Role != model.RoleScheduler {
				b.Errorf("%+v is still there", p)
			}
		}
		b.work(func(context.Context, int64) error { rest.Add(1); return nil })
		if b.wantTotal(); rest.Load() != b.run.Tasks()-finished {
			b.Errorf("the second worker counted %d of %d tasks", rest.Load(), b.run.Tasks())
		}
	})
}
