package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/store"
)

func TestDispatchFindsHolesAndOnlyServesRunningRunsOfItsMode(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		ctx := t.Context()
		run := accept(t, st, newRun(t, st, model.Queued), answer(0, 1), answer(2, 1), answer(3, 1))
		wantTasks(t, must.Get(coordinator.ClaimNext(ctx, st, run.RunKey, "p", 3)))
		wantTasks(t, must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 3)), 1, 4, 5)
		must.Get(coordinator.Stop(ctx, st, run.RunKey, model.Paused))
		wantTasks(t, must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 3)))
		must.Get(coordinator.Resume(ctx, st, run.RunKey, model.Local))
		wantTasks(t, must.Get(coordinator.ClaimNext(ctx, st, run.RunKey, "p", 4)), 1, 4, 5, 6)
	})
}

func TestAJobIsClaimedOnce(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		ctx, run := t.Context(), newRun(t, st, model.Queued)
		a, b := newWorker(t, st, "a"), newWorker(t, st, "b")
		must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 3))
		if first, retry := claims(t, st, run, 0, a), claims(t, st, run, 0, a); !first || !retry || claims(t, st, run, 0, b) {
			t.Error("a claim must be repeatable by its holder alone")
		}
		if claims(t, st, run, 3, a) {
			t.Error("claimed a task that was not sent")
		}
		must.Do(st.Record(ctx, run, answer(1, 1)))
		if claims(t, st, run, 1, a) {
			t.Error("claimed a task whose answer is in the inbox")
		}
		must.Do(st.SetBar(ctx, model.Bar{Host: "b"}))
		if _, _, err := coordinator.Claim(ctx, st, run, 2, 0, b); !errors.Is(err, model.ErrDistrusted) {
			t.Errorf("a distrusted host's claim: %v", err)
		}
		must.Get(coordinator.Stop(ctx, st, run.RunKey, model.Paused))
		if claims(t, st, run, 2, a) {
			t.Error("claimed a task of a paused run")
		}
	})
}

func TestLostJobsGoFirst(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		ctx, run := t.Context(), newRun(t, st, model.Queued)
		leaver, silent, alive := newWorker(t, st, "a"), newWorker(t, st, "b"), newWorker(t, st, "c")
		sent := must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 6))
		for task, worker := range map[int64]model.Process{1: alive, 2: leaver, 3: leaver, 4: silent} {
			claims(t, st, run, task, worker)
		}
		must.Do(st.Record(ctx, run, answer(2, 1)))
		must.Do(st.Leave(ctx, leaver.ID))
		must.Do(st.Heartbeat(ctx, silent, 0))
		if freed := must.Get(st.FreeOrphans(ctx)); freed != 1 {
			t.Errorf("freed %d orphans, want 1", freed)
		}
		if freed := must.Get(st.FreeUnqueued(ctx, []model.Job{sent[1], sent[5]})); freed != 1 {
			t.Errorf("freed %d unqueued jobs, want 1", freed)
		}
		must.Do(st.Recall(ctx))
		if got, want := must.Get(st.Backlogs(ctx))[run.ID], (model.Backlog{RunID: run.ID, Ready: 4, Lost: 3, Running: 1}); got != want {
			t.Errorf("backlog %+v, want %+v", got, want)
		}
		again := must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 3))
		wantTasks(t, again, 3, 4, 5)
		if again[0].Attempt != 2 || !again[0].Lost || again[0].Failures != 0 {
			t.Errorf("sent again as %+v", again[0])
		}
		if freed := must.Get(st.FreeUnqueued(ctx, sent[5:])); freed != 0 {
			t.Error("an old attempt's loss freed the new one")
		}
		wantTasks(t, must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 2)), 0, 6)
	})
}

func TestARecountGoesToAnotherHostWhereThereIsOne(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		ctx, run, a := t.Context(), newRun(t, st, model.Queued), newWorker(t, st, "a")
		must.Get(st.Update(ctx, run.RunKey, func(l *store.Ledger) error {
			return l.OpenJobs(ctx, []model.Job{
				{Task: 0, Reason: model.Recount, Avoid: []string{"a"}}, {Task: 1, Reason: model.Recount, Avoid: []string{"a"}},
			}, model.JobWaiting, "")
		}))
		if !claims(t, st, run, 0, a) {
			t.Error("the only host was passed over")
		}
		b := newWorker(t, st, "b")
		if claims(t, st, run, 1, a) || !claims(t, st, run, 1, b) {
			t.Error("the recount did not go to the other host")
		}
	})
}

func TestFiveSolverErrorsFailARunAndResumeForgivesThem(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		ctx, run, worker := t.Context(), newRun(t, st, model.Queued), newWorker(t, st, "a")
		job := must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 1))[0]
		for range 5 {
			if !claims(t, st, run, 0, worker) {
				t.Fatal("the run stopped early")
			}
			// The second call is a retry after an unknown outcome.
			must.Do(coordinator.Fail(ctx, st, job, worker, errors.New("bad\x00 memory")))
			must.Do(coordinator.Fail(ctx, st, job, worker, errors.New("bad\x00 memory")))
		}
		if run = must.Get(st.Run(ctx, run.RunKey)); run.State != model.Failed || !strings.Contains(run.Failure, "task 0 failed 5 times, last on a: bad memory") {
			t.Fatalf("%s: %s", run.State, run.Failure)
		}
		run = must.Get(coordinator.Resume(ctx, st, run.RunKey, model.Queued))
		if run.State != model.Running || len(must.Get(st.FailingJobs(ctx, run.ID, 10))) != 0 {
			t.Fatal("the failures were kept")
		}
		wantTasks(t, must.Get(coordinator.Dispatch(ctx, st, run.RunKey, 2)), 0, 1)
	})
}

func TestASilentProcessIsLostAndLaterForgotten(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		alive, silent := newWorker(t, st, "a"), newWorker(t, st, "b")
		must.Do(st.Heartbeat(t.Context(), silent, 0))
		for _, p := range must.Get(st.Processes(t.Context())) {
			if p.Live != (p.ID == alive.ID) {
				t.Errorf("%+v", p)
			}
		}
		testserver.Eventually(t, "only the live one is left", func() bool {
			must.Do(st.ForgetLost(t.Context(), 0))
			left := must.Get(st.Processes(t.Context()))
			return len(left) == 1 && left[0].ID == alive.ID
		})
	})
}
