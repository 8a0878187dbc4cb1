package store_test

import (
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func newPlan(n int, tasks int64) *search.Plan {
	return must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n}, Method: search.Prefix, TasksWanted: tasks}))
}

func newRun(t *testing.T, st *store.Store, mode store.Mode) store.Run {
	return must.Get(st.CreateRun(t.Context(), newPlan(12, 100), store.Settings{Mode: mode}))
}

func newWorker(t *testing.T, st *store.Store, host string) store.Process {
	worker := store.NewProcess(store.RoleWorker)
	worker.Host = host
	must.Do(st.Heartbeat(t.Context(), worker, time.Hour))
	return worker
}

func answer(task, subtotal int64) store.Answer {
	return store.Answer{Task: task, Subtotal: big.NewInt(subtotal), Host: "a", Kernel: search.Go, Build: "test", CPU: time.Second}
}

// accept stores answers as the aggregator would.
func accept(t *testing.T, st *store.Store, run store.Run, answers ...store.Answer) store.Run {
	return must.Get(st.Update(t.Context(), run.ID, func(l *store.Ledger) error {
		var rulings []store.Ruling
		for _, a := range answers {
			a.Verdict = store.Accepted
			rulings = append(rulings, store.Ruling{Answer: a})
		}
		return l.Save(t.Context(), rulings)
	}))
}

func takeInbox(t *testing.T, st *store.Store, run store.Run) (answers []store.Answer) {
	must.Get(st.Update(t.Context(), run.ID, func(l *store.Ledger) (err error) {
		answers, err = l.TakeInbox(t.Context(), 1000)
		return err
	}))
	return answers
}

func claims(t *testing.T, st *store.Store, run store.Run, task int64, worker store.Process) bool {
	t.Helper()
	_, claimed, err := st.Claim(t.Context(), run, task, 0, worker)
	if err != nil {
		t.Fatal(err)
	}
	return claimed
}

func wantTasks(t *testing.T, jobs []store.Job, want ...int64) {
	t.Helper()
	var got []int64
	for _, job := range jobs {
		got = append(got, job.Task)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("jobs for tasks %v, want %v", got, want)
	}
}

func openStore(t *testing.T, location string) *store.Store {
	return (*store.Store)(teststore.Open(t, location))
}

func eachStore(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	teststore.EachLocation(t, func(t *testing.T, location string) { test(t, openStore(t, location)) })
}
