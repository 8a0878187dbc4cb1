package store_test

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// These tests hold the released API to its behaviour, on both databases alike.

func TestARunComesBackAsItWasStored(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9, Queens: []board.Cell{{Row: 1, Col: 2}}}, DoubleCheck: true}))
		settings := store.Settings{Mode: store.Queued, Name: `it's "$1" {now} ♛`, Priority: -1 << 40, Redundancy: 0.1, Shard: store.Shard{Index: 2, Count: 3}}
		created := must.Get(st.CreateRun(t.Context(), plan, settings))
		total := new(big.Int).Lsh(big.NewInt(12345678901234567), 100)
		saved := must.Get(st.Update(t.Context(), created.ID, func(l *store.Ledger) error {
			l.Run.State, l.Run.Total, l.Run.FinishedAt = store.Done, total, l.Now
			return nil
		}))
		got := must.Get(st.RunByUID(t.Context(), created.UID))
		if !reflect.DeepEqual(got, saved) || got.Settings != settings || !reflect.DeepEqual(got.Spec, plan.Spec()) || got.Total.Cmp(total) != 0 {
			t.Fatalf("got %+v, want %+v", got, saved)
		}
	})
}

func TestAFailedUpdateChangesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		run := newRun(t, st, store.Local)
		must.Do(st.Record(t.Context(), run, answer(0, 1)))
		refusal := errors.New("no")
		_, err := st.Update(t.Context(), run.ID, func(l *store.Ledger) error {
			must.Get(l.TakeInbox(t.Context(), 10))
			l.Run.State = store.Done
			return refusal
		})
		if !errors.Is(err, refusal) || must.Get(st.Run(t.Context(), run.ID)).State != store.Running || len(takeInbox(t, st, run)) != 1 {
			t.Fatalf("the update left a trace (error %v)", err)
		}
	})
}

func TestAnUnfinishedRunIsFoundByItsQuestionAlone(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store) {
		find := func(spec search.Spec, settings store.Settings) (store.Run, bool) {
			run, found, err := st.FindOrCreateRun(t.Context(), must.Get(search.NewPlan(spec)), settings)
			must.Do(err)
			return run, found
		}
		local, problem, cell := store.Settings{Mode: store.Local}, search.Problem{N: 10}, []board.Cell{{Row: 1, Col: 1}}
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
		for _, other := range []store.Settings{{Mode: store.Queued}, {Mode: store.Local, Shard: store.Shard{Index: 1, Count: 2}}} {
			if _, found := find(search.Spec{Problem: problem}, other); found {
				t.Errorf("%+v resumed the whole local run", other)
			}
		}
		must.Get(st.Cancel(t.Context(), first.ID))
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
				run, _, err := st.FindOrCreateRun(t.Context(), plan, store.Settings{Mode: store.Local})
				must.Do(err)
				for more := true; more; {
					jobs := must.Get(st.ClaimNext(t.Context(), run.ID, "p", 7))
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
	eachStore(t, func(t *testing.T, st *store.Store) {
		old := accept(t, st, newRun(t, st, store.Queued), answer(0, 1))
		must.Get(st.Dispatch(t.Context(), old.ID, 3))
		must.Do(st.Record(t.Context(), old, answer(1, 1)))
		must.Do(st.Delete(t.Context(), old.ID))
		next := newRun(t, st, store.Queued)
		if next.ID == old.ID {
			t.Error("the ID was reused")
		}
		sameID, otherPlan := old, next
		sameID.ID, otherPlan.Fingerprint = next.ID, "other"
		for _, run := range []store.Run{old, sameID, otherPlan} {
			if err := st.Record(t.Context(), run, answer(1, 1)); !errors.Is(err, store.ErrNoRun) {
				t.Errorf("Record: %v", err)
			}
		}
		if len(must.Get(st.RunsWithInbox(t.Context())))+len(must.Get(st.Backlogs(t.Context())))+len(must.Get(st.Answers(t.Context(), old.ID, 0))) != 0 {
			t.Error("rows outlived their run")
		}
		if err := st.Delete(t.Context(), old.ID); !errors.Is(err, store.ErrNoRun) {
			t.Errorf("second Delete: %v", err)
		}
	})
}

func TestShardsPartitionThePlan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		tasks, count := 1+random.Int64N(40), 1+random.Int64N(50)
		for index := int64(1); index <= count; index++ {
			run := store.Run{PlanTasks: tasks, Settings: store.Settings{Shard: store.Shard{Index: index, Count: count}}}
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
