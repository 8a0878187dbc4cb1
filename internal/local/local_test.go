package local

import (
	"context"
	"errors"
	"math/big"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// haltingSolver is a real solver that waits for the test in its fifth task.
type haltingSolver struct {
	*search.Solver
	solved          *atomic.Int64
	halted, proceed chan struct{}
}

func (s haltingSolver) Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error) {
	if s.solved.Add(1) == 5 {
		close(s.halted)
		select {
		case <-s.proceed:
		case <-ctx.Done():
		}
	}
	return s.Solver.Solve(ctx, plan, task)
}

// countAround counts n=10 on the host "here", and calls event in the middle of a task.
// That task finishes when event calls proceed.
func countAround(t *testing.T, db *store.DB, event func(proceed func())) (run model.Run, solved int64, err error) {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, Method: search.Prefix, TasksWanted: 30}))
	run = must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Local}))
	solver := haltingSolver{must.Get(search.NewSolver(search.Go)), new(atomic.Int64), make(chan struct{}), make(chan struct{})}
	w := must.Get(worker.New(t.Context(), worker.Config{
		Host: "here", Threads: 1, Heartbeat: 100 * time.Millisecond,
		NewSolver: func(search.Kernel) (worker.Solver, error) { return solver, nil },
	}))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		var after coordinator.Standing
		after, err = Count(t.Context(), db, w, run, nil)
		run = after.Run
	}()
	<-solver.halted
	event(func() { close(solver.proceed) })
	<-ended
	return run, solver.solved.Load(), err
}

func TestACountOutlastsAnOutageAndKeepsWhatItFinishedMeanwhile(t *testing.T) {
	postgres := testserver.Postgres(t)
	run, solved, err := countAround(t, teststore.Open(t, postgres.URL), func(proceed func()) {
		postgres.Kill()
		proceed()
		postgres.Restart()
	})
	if err != nil || run.Total.String() != "724" || solved != run.Tasks() {
		t.Errorf("total %v after solving %d of %d tasks: %v", run.Total, solved, run.Tasks(), err)
	}
}

func TestDistrustStopsACountOnThatHostAndLeavesNoneOfItsSubtotals(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		run, _, err := countAround(t, db, func(proceed func()) {
			must.Get(coordinator.Distrust(t.Context(), db, "here", nil))
			proceed()
		})
		run = must.Get(coordinator.Settle(t.Context(), db, run.RunKey))
		if !errors.Is(err, model.ErrDistrusted) || run.Total != nil || run.Progress.TasksDone != 0 {
			t.Errorf("total %v from %d tasks: %v", run.Total, run.Progress.TasksDone, err)
		}
	})
}

func TestACountStartedOnADistrustedHostIsAccepted(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		must.Get(coordinator.Distrust(t.Context(), db, "here", nil))
		run, _, err := countAround(t, db, func(proceed func()) { proceed() })
		if err != nil || run.Total.String() != "724" {
			t.Errorf("total %v: %v", run.Total, err)
		}
	})
}

// After a restore from a backup, a run's short ID may be another run's.
func TestACountNeverTakesAnotherRunsTotalForItsOwn(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		run, _, err := countAround(t, db, func(proceed func()) { proceed() })
		must.Do(err)
		run.UID, run.State, run.Total = "GONE", model.Running, nil
		w := must.Get(worker.New(t.Context(), worker.Config{Threads: 1}))
		if run, err := Count(t.Context(), db, w, run, nil); !errors.Is(err, model.ErrNoRun) || run.Total != nil {
			t.Errorf("total %v: %v", run.Total, err)
		}
	})
}
