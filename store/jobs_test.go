package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/store"
)

func TestDispatchFindsHolesAndOnlyServesRunningRunsOfItsMode(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		ctx := t.Context()
		run := accept(t, st, newRun(t, st, store.Queued), answer(0, 1), answer(2, 1), answer(3, 1))
		wantTasks(t, must.Get(st.ClaimNext(ctx, run.ID, "p", 3)))
		wantTasks(t, must.Get(st.Dispatch(ctx, run.ID, 3)), 1, 4, 5)
		must.Get(st.Pause(ctx, run.ID))
		wantTasks(t, must.Get(st.Dispatch(ctx, run.ID, 3)))
		must.Get(st.Resume(ctx, run.ID, store.Local))
		wantTasks(t, must.Get(st.ClaimNext(ctx, run.ID, "p", 4)), 1, 4, 5, 6)
	})
}

func TestAJobIsClaimedOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		ctx, run := t.Context(), newRun(t, st, store.Queued)
		a, b := newWorker(t, st, "a"), newWorker(t, st, "b")
		must.Get(st.Dispatch(ctx, run.ID, 3))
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
		must.Do(st.SetDistrusted(ctx, "b", true))
		if _, _, err := st.Claim(ctx, run, 2, 0, b); !errors.Is(err, store.ErrDistrusted) {
			t.Errorf("a distrusted host's claim: %v", err)
		}
		must.Get(st.Pause(ctx, run.ID))
		if claims(t, st, run, 2, a) {
			t.Error("claimed a task of a paused run")
		}
	})
}

func TestLostJobsGoFirst(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		ctx, run := t.Context(), newRun(t, st, store.Queued)
		leaver, silent, alive := newWorker(t, st, "a"), newWorker(t, st, "b"), newWorker(t, st, "c")
		sent := must.Get(st.Dispatch(ctx, run.ID, 6))
		for task, worker := range map[int64]store.Process{1: alive, 2: leaver, 3: leaver, 4: silent} {
			claims(t, st, run, task, worker)
		}
		must.Do(st.Record(ctx, run, answer(2, 1)))
		must.Do(st.Leave(ctx, leaver.ID))
		must.Do(st.Heartbeat(ctx, silent, 0))
		if freed := must.Get(st.FreeOrphans(ctx)); freed != 1 {
			t.Errorf("freed %d orphans, want 1", freed)
		}
		if freed := must.Get(st.FreeUnqueued(ctx, []store.Job{sent[1], sent[5]})); freed != 1 {
			t.Errorf("freed %d unqueued jobs, want 1", freed)
		}
		must.Do(st.Recall(ctx))
		if got, want := must.Get(st.Backlogs(ctx))[run.ID], (store.Backlog{RunID: run.ID, Ready: 4, Lost: 3, Running: 1}); got != want {
			t.Errorf("backlog %+v, want %+v", got, want)
		}
		again := must.Get(st.Dispatch(ctx, run.ID, 3))
		wantTasks(t, again, 3, 4, 5)
		if again[0].Attempt != 2 || !again[0].Lost || again[0].Failures != 0 {
			t.Errorf("sent again as %+v", again[0])
		}
		if freed := must.Get(st.FreeUnqueued(ctx, sent[5:])); freed != 0 {
			t.Error("an old attempt's loss freed the new one")
		}
		wantTasks(t, must.Get(st.Dispatch(ctx, run.ID, 2)), 0, 6)
	})
}

func TestARecountGoesToAnotherHostWhereThereIsOne(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		ctx, run, a := t.Context(), newRun(t, st, store.Queued), newWorker(t, st, "a")
		must.Get(st.Update(ctx, run.ID, func(l *store.Ledger) error {
			return l.ReplaceJobs(ctx, nil, []store.Job{
				{Task: 0, Reason: store.Recount, Avoid: []string{"a"}}, {Task: 1, Reason: store.Recount, Avoid: []string{"a"}},
			})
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
	eachStore(t, func(t *testing.T, st *store.Store) {
		ctx, run, worker := t.Context(), newRun(t, st, store.Queued), newWorker(t, st, "a")
		job := must.Get(st.Dispatch(ctx, run.ID, 1))[0]
		for range 5 {
			if !claims(t, st, run, 0, worker) {
				t.Fatal("the run stopped early")
			}
			// The second call is a retry after an unknown outcome.
			must.Do(st.Fail(ctx, job, worker, errors.New("bad\x00 memory")))
			must.Do(st.Fail(ctx, job, worker, errors.New("bad\x00 memory")))
		}
		if run = must.Get(st.Run(ctx, run.ID)); run.State != store.Failed || !strings.Contains(run.Failure, "task 0 failed 5 times, last on a: bad memory") {
			t.Fatalf("%s: %s", run.State, run.Failure)
		}
		run = must.Get(st.Resume(ctx, run.ID, store.Queued))
		if run.State != store.Running || len(must.Get(st.FailingJobs(ctx, run.ID, 10))) != 0 {
			t.Fatal("the failures were kept")
		}
		wantTasks(t, must.Get(st.Dispatch(ctx, run.ID, 2)), 0, 1)
	})
}

func TestASilentProcessIsLostAndLaterForgotten(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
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
