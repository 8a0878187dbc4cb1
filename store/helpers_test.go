package store_test

import (
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func newPlan(n int, tasks int64) *search.Plan {
	return must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n}, Method: search.Prefix, TasksWanted: tasks}))
}

func newRun(t *testing.T, st *store.DB, mode model.Mode) model.Run {
	return must.Get(st.CreateRun(t.Context(), newPlan(12, 100), model.Settings{Mode: mode}))
}

func newWorker(t *testing.T, st *store.DB, host string) model.Process {
	worker := model.NewProcess(model.RoleWorker)
	worker.Host = host
	must.Do(st.Heartbeat(t.Context(), worker, time.Hour))
	return worker
}

func answer(task, subtotal int64) model.Answer {
	return model.Answer{Task: task, Origin: model.FromJob, Subtotal: big.NewInt(subtotal), Host: "a", Kernel: search.Go, Build: "test", CPU: time.Second}
}

// accept stores answers as the coordinator would.
func accept(t *testing.T, st *store.DB, run model.Run, answers ...model.Answer) model.Run {
	return must.Get(st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
		var rulings []model.Ruling
		for _, a := range answers {
			a.Verdict = model.Accepted
			rulings = append(rulings, model.Ruling{Answer: a})
		}
		return l.Save(t.Context(), rulings)
	}))
}

func takeInbox(t *testing.T, st *store.DB, run model.Run) (answers []model.Answer) {
	must.Get(st.Update(t.Context(), run.RunKey, func(l *store.Ledger) (err error) {
		answers, err = l.TakeInbox(t.Context(), 1000)
		return err
	}))
	return answers
}

func claims(t *testing.T, st *store.DB, run model.Run, task int64, worker model.Process) bool {
	t.Helper()
	_, claimed, err := coordinator.Claim(t.Context(), st, run, task, 0, worker)
	if err != nil {
		t.Fatal(err)
	}
	return claimed
}

func wantTasks(t *testing.T, jobs []model.Job, want ...int64) {
	t.Helper()
	var got []int64
	for _, job := range jobs {
		got = append(got, job.Task)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("jobs for tasks %v, want %v", got, want)
	}
}
