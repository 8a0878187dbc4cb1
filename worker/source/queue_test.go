package source_test

import (
	"context"
	"errors"
	"math/big"
	"sync"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

// gatedSolver announces each task, and answers when the test lets it.
type gatedSolver struct {
	started chan int64
	proceed chan struct{}
	broken  error
}

func (s gatedSolver) Solve(ctx context.Context, _ *search.Plan, task int64) (*big.Int, error) {
	s.started <- task
	select {
	case <-s.proceed:
		return big.NewInt(task), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (gatedSolver) Kernel(*search.Plan, int64) search.Kernel    { return search.Go }
func (gatedSolver) CardModel() string                           { return "" }
func (gatedSolver) CardTime() time.Duration                     { return 0 }
func (s gatedSolver) SelfCheck(context.Context) error           { return s.broken }
func (s gatedSolver) make(search.Kernel) (worker.Solver, error) { return s, nil }

func TestAWorkerThatFailsItsSelfCheckDoesNotStart(t *testing.T) {
	broken := errors.New("wrong answer")
	if _, err := worker.New(t.Context(), worker.Config{NewSolver: gatedSolver{broken: broken}.make}); !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
}

// rig is a serving worker with one thread, and a run whose first three tasks are due.
type rig struct {
	gatedSolver
	t      *testing.T
	st     *store.DB
	queue  *queue.Queue
	run    model.Run
	worker *worker.Worker
	stop   func()
}

func newRig(t *testing.T, database string) *rig {
	r := &rig{gatedSolver: gatedSolver{started: make(chan int64, 100), proceed: make(chan struct{})}, t: t}
	r.st, r.queue = teststore.Open(t, database), must.Get(queue.Open(t.Context(), testserver.Redis(t).URL))
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, Method: search.Prefix, TasksWanted: 10}))
	r.run = must.Get(r.st.CreateRun(t.Context(), plan, model.Settings{Mode: model.Queued}))
	must.Get(coordinator.Dispatch(t.Context(), r.st, r.run.RunKey, 3))
	r.worker = must.Get(worker.New(t.Context(), worker.Config{Host: "w", Threads: 1, Heartbeat: 100 * time.Millisecond, NewSolver: r.make}))
	ctx, cancel := context.WithCancel(t.Context())
	var done sync.WaitGroup
	done.Go(func() {
		defer r.queue.Close()
		if err := source.Serve(ctx, r.st, r.queue, r.worker); err != nil {
			t.Error(err)
		}
	})
	r.stop = func() {
		cancel()
		done.Wait()
	}
	t.Cleanup(r.stop)
	return r
}

func (r *rig) message(task, attempt int64) queue.Message {
	return queue.Message{Run: r.run.UID, Fingerprint: r.run.Fingerprint, PlanVersion: 1, Task: task, Attempt: attempt}
}

func (r *rig) wantStarted(want int64) {
	r.t.Helper()
	if got := <-r.started; got != want {
		r.t.Fatalf("task %d started, want %d", got, want)
	}
}

func (r *rig) takeInbox() (answers []model.Answer) {
	must.Get(r.st.Update(r.t.Context(), r.run.RunKey, func(l *store.Ledger) (err error) {
		answers, err = l.TakeInbox(r.t.Context(), 100)
		return err
	}))
	return answers
}

func TestOnlyWantedTasksAreSolvedAndTheRestHandedBack(t *testing.T) {
	r := newRig(t, testserver.Database(t))
	otherRun, otherPlan := r.message(2, 1), r.message(2, 2)
	otherRun.Run, otherPlan.Fingerprint = "OTHER", "other"
	must.Do(r.queue.Send(t.Context(), otherRun, otherPlan, r.message(-1, 1), r.message(1<<40, 1), r.message(5, 1),
		r.message(0, 1), r.message(0, 2), r.message(1, 1)))
	r.wantStarted(0)
	r.proceed <- struct{}{}
	r.wantStarted(1)
	r.stop()
	if backlog := must.Get(r.st.Backlogs(t.Context()))[r.run.ID]; backlog.Lost != 1 || backlog.Failing != 0 {
		t.Errorf("backlog %+v", backlog)
	}
	if got := r.takeInbox(); len(got) != 1 || got[0].Task != 0 || got[0].Host != "w" || got[0].Kernel != search.Go || got[0].Build == "" {
		t.Errorf("recorded %+v", got)
	}
}

func TestASubtotalIsHeldThroughAnOutage(t *testing.T) {
	postgres := testserver.Postgres(t)
	r := newRig(t, postgres.URL)
	must.Do(r.queue.Send(t.Context(), r.message(2, 1)))
	r.wantStarted(2)
	postgres.Kill()
	r.proceed <- struct{}{}
	testserver.Eventually(t, "the worker notices", func() bool { return r.worker.Health() != nil })
	postgres.Restart()
	testserver.Eventually(t, "the subtotal is stored", func() bool {
		runs, _ := r.st.RunsWithInbox(t.Context())
		return len(runs) == 1 && r.worker.Health() == nil
	})
	if got := r.takeInbox(); got[0].Subtotal.Int64() != 2 {
		t.Errorf("recorded %+v", got)
	}
}

func TestACancelledRunsTaskIsAbandonedAndCanComeBack(t *testing.T) {
	r := newRig(t, testserver.Database(t))
	must.Do(r.queue.Send(t.Context(), r.message(0, 1)))
	r.wantStarted(0)
	must.Get(coordinator.Stop(t.Context(), r.st, r.run.RunKey, model.Cancelled))
	testserver.Eventually(t, "the task is handed back", func() bool { return must.Get(r.st.Backlogs(t.Context()))[r.run.ID].Lost == 1 })
	must.Get(coordinator.Resume(t.Context(), r.st, r.run.RunKey, model.Queued))
	must.Do(r.queue.Send(t.Context(), r.message(0, 2)))
	r.wantStarted(0)
}
