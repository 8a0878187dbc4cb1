package store_test

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func TestARunComesBackAsItWasStored(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9, Queens: []board.Cell{{Row: 1, Col: 2}}}, DoubleCheck: true}))
		settings := model.Settings{Mode: model.Queued, Name: `it's "$1" {now} ♛`, Priority: -1 << 40, Redundancy: 0.1, Shard: model.Shard{Index: 2, Count: 3}}
		created := must.Get(st.CreateRun(t.Context(), plan, settings))
		total := new(big.Int).Lsh(big.NewInt(12345678901234567), 100)
		saved := must.Get(st.Update(t.Context(), created.RunKey, func(l *store.Ledger) error {
			l.Run.State, l.Run.Total, l.Run.FinishedAt = model.Done, total, l.Now
			return nil
		}))
		got := must.Get(st.RunByUID(t.Context(), created.UID))
		if !reflect.DeepEqual(got, saved) || got.Settings != settings || !reflect.DeepEqual(got.Spec, plan.Spec()) || got.Total.Cmp(total) != 0 {
			t.Fatalf("got %+v, want %+v", got, saved)
		}
	})
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		run := newRun(t, st, model.Local)
		must.Do(st.Record(t.Context(), run, answer(0, 1)))
		refusal := errors.New("no")
		_, err := st.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
			must.Get(l.TakeInbox(t.Context(), 10))
			l.Run.State = model.Done
			return refusal
		})
		if !errors.Is(err, refusal) || must.Get(st.Run(t.Context(), run.RunKey)).State != model.Running || len(takeInbox(t, st, run)) != 1 {
			t.Fatalf("the update left a trace (error %v)", err)
		}
	})
}

func TestAnUnfinishedRunIsFoundByItsQuestionAlone(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		find := func(spec search.Spec, settings model.Settings) (model.Run, bool) {
			run, found, err := coordinator.FindToResume(t.Context(), st, must.Get(search.NewPlan(spec)), settings)
			must.Do(err)
			return run, found
		}
		local, problem, cell := model.Settings{Mode: model.Local}, search.Problem{N: 10}, []board.Cell{{Row: 1, Col: 1}}
		first, _ := find(search.Spec{Problem: problem, TasksWanted: 5}, local)
		if again, found := find(search.Spec{Problem: problem, TasksWanted: 50}, local); !found || again.Fingerprint != first.Fingerprint {
			t.Error("another task count did not find the run with its stored plan")
		}
		for _, other := range []search.Spec{
			{Problem: search.Problem{N: 11}},
			{Problem: search.Problem{N: 10, Kind: search.Distinct}},
			{Problem: search.Problem{N: 10, Queens: cell}},
			{Problem: search.Problem{N: 10, Blocked: cell}},
			{Problem: problem, Method: search.Prefix},
			{Problem: problem, DoubleCheck: true},
		} {
			if _, found := find(other, local); found {
				t.Errorf("%+v resumed another problem", other)
			}
		}
		for _, other := range []model.Settings{{Mode: model.Queued}, {Mode: model.Local, Shard: model.Shard{Index: 1, Count: 2}}} {
			if _, found := find(search.Spec{Problem: problem}, other); found {
				t.Errorf("%+v resumed the whole local run", other)
			}
		}
		must.Get(coordinator.Stop(t.Context(), st, first.RunKey, model.Cancelled))
		if _, found := find(search.Spec{Problem: problem}, local); found {
			t.Error("a cancelled run was resumed")
		}
	})
}

func TestProcessesThatStartTogetherShareASchemaARunAndItsTasks(t *testing.T) {
	teststore.EachLocation(t, func(t *testing.T, location string) {
		plan := newPlan(12, 100)
		var mu sync.Mutex
		taken := map[[2]int64]int{}
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				st := must.Get(store.Open(t.Context(), location, store.Options{}))
				defer st.Close()
				run, _, err := coordinator.FindToResume(t.Context(), st, plan, model.Settings{Mode: model.Local})
				must.Do(err)
				for more := true; more; {
					jobs := must.Get(coordinator.ClaimNext(t.Context(), st, run.RunKey, "p", 7))
					more = len(jobs) > 0
					mu.Lock()
					for _, job := range jobs {
						taken[[2]int64{job.RunID, job.Task}]++
					}
					mu.Unlock()
				}
			})
		}
		group.Wait()
		if int64(len(taken)) != plan.Tasks() {
			t.Fatalf("%d jobs for %d tasks", len(taken), plan.Tasks())
		}
		for job, times := range taken {
			if times != 1 {
				t.Errorf("job %v was taken %d times", job, times)
			}
		}
	})
}

func TestADeletedRunTakesNoLateAnswerAndItsIDIsNotReused(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.DB) {
		old := accept(t, st, newRun(t, st, model.Queued), answer(0, 1))
		must.Get(coordinator.Dispatch(t.Context(), st, old.RunKey, 3))
		must.Do(st.Record(t.Context(), old, answer(1, 1)))
		must.Do(st.Delete(t.Context(), old.ID))
		next := newRun(t, st, model.Queued)
		if next.ID == old.ID {
			t.Error("the ID was reused")
		}
		sameID, otherPlan := old, next
		sameID.ID, otherPlan.Fingerprint = next.ID, "other"
		for _, run := range []model.Run{old, sameID, otherPlan} {
			if err := st.Record(t.Context(), run, answer(1, 1)); !errors.Is(err, model.ErrNoRun) {
				t.Errorf("Record: %v", err)
			}
		}
		if len(must.Get(st.RunsWithInbox(t.Context())))+len(must.Get(st.Backlogs(t.Context())))+len(must.Get(st.Answers(t.Context(), old.ID, 0))) != 0 {
			t.Error("rows outlived their run")
		}
		if err := st.Delete(t.Context(), old.ID); !errors.Is(err, model.ErrNoRun) {
			t.Errorf("second Delete: %v", err)
		}
	})
}

func TestShardsPartitionThePlan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		tasks, count := 1+random.Int64N(40), 1+random.Int64N(50)
		for index := int64(1); index <= count; index++ {
			run := model.Run{PlanTasks: tasks, Settings: model.Settings{Shard: model.Shard{Index: index, Count: count}}}
			var own int64
			for task := int64(-2); task < tasks+2; task++ {
				want := task >= 0 && task < tasks && task%count == index-1
				if run.Has(task) != want || want && run.Shard.Task(own) != task {
					t.Fatalf("shard %d/%d of %d tasks is wrong about task %d", index, count, tasks, task)
				}
				if want {
					own++
				}
			}
			if run.Tasks() != own {
				t.Fatalf("shard %d/%d of %d has %d tasks, want %d", index, count, tasks, run.Tasks(), own)
			}
		}
	}
}
