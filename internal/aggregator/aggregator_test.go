package aggregator

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/must"
	"github.com/nqueens/nqueens/internal/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const q9 = 352

// bench is a run of n=9 whose jobs a test answers by hand.
type bench struct {
	*testing.T
	st   *store.Store
	run  store.Run
	plan *search.Plan
}

func newBench(t *testing.T, st *store.Store, doubleCheck bool, settings store.Settings) *bench {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9}, Method: search.Prefix, TasksWanted: 40, DoubleCheck: doubleCheck}))
	settings.Mode = store.Queued
	return &bench{t, st, must.Get(st.CreateRun(t.Context(), plan, settings)), plan}
}

func (b *bench) answer(task, round int64, host string, wrongBy int64) store.Answer {
	subtotal := must.Get(must.Get(search.NewSolver(search.Go)).Solve(b.Context(), b.plan, task))
	return store.Answer{Task: task, Round: round, Host: host, Subtotal: subtotal.Add(subtotal, big.NewInt(wrongBy)), CPU: time.Millisecond}
}

func (b *bench) settle(answers ...store.Answer) store.Run {
	must.Do(b.st.Record(b.Context(), b.run, answers...))
	b.run = must.Get(Settle(b.Context(), b.st, b.run.ID))
	return b.run
}

// drain answers jobs until there are none, and returns them.
func (b *bench) drain(respond func(store.Job) store.Answer) (all []store.Job) {
	for b.settle(); ; {
		jobs := must.Get(b.st.Dispatch(b.Context(), b.run.ID, 1000))
		if len(jobs) == 0 {
			b.settle()
			return all
		}
		answers := make([]store.Answer, len(jobs))
		for i, job := range jobs {
			answers[i] = respond(job)
		}
		b.settle(answers...)
		all = append(all, jobs...)
	}
}

func (b *bench) honestly(host string) func(store.Job) store.Answer {
	return func(job store.Job) store.Answer { return b.answer(job.Task, job.Round, host, 0) }
}

func (b *bench) wantRightTotal() {
	b.Helper()
	if b.run.State != store.Done || b.run.Total.Int64() != q9 || b.run.Progress.TasksDone != b.run.Tasks() {
		b.Fatalf("run is %s (%s) with total %v and %d tasks done", b.run.State, b.run.Failure, b.run.Total, b.run.Progress.TasksDone)
	}
	if p := b.run.Progress.Projection; p == nil || p.High-p.Low > 0.01 || p.Count < q9-0.01 || p.Count > q9+0.01 {
		b.Fatalf("the running sums end at %+v", p)
	}
}

func (b *bench) wantNoTotal() {
	b.Helper()
	if b.run.State == store.Done || b.run.Total != nil {
		b.Fatalf("run is %s with total %v", b.run.State, b.run.Total)
	}
}

func TestAnAnswerDeliveredTwiceCountsOnce(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		repeated := b.answer(0, 0, "a", 0)
		b.settle(repeated, repeated)
		b.drain(b.honestly("a"))
		b.settle(repeated)
		b.wantRightTotal()
		if answers := must.Get(st.Answers(t.Context(), b.run.ID, 0)); len(answers) != 1 {
			t.Errorf("stored %+v", answers)
		}
	})
}

func TestTotalsGoBeyond64Bits(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		b.drain(func(job store.Job) store.Answer {
			answer := b.answer(job.Task, job.Round, "a", 0)
			answer.Subtotal.Mul(answer.Subtotal, new(big.Int).SetUint64(1<<64-1))
			return answer
		})
		if got := must.Get(st.Run(t.Context(), b.run.ID)).Total.String(); got != "6493253913945762168480" {
			t.Errorf("352 * (2^64 - 1) = %s", got)
		}
	})
}

func TestALateDissentTakesBackTheTotalUntilItIsSettled(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		b.drain(b.honestly("a"))
		b.settle(b.answer(5, 0, "liar", 8))
		b.wantNoTotal()
		jobs := b.drain(b.honestly("c"))
		b.wantRightTotal()
		if len(jobs) != 1 || jobs[0].Reason != store.Dispute || strings.Join(jobs[0].Avoid, " ") != "a liar" {
			t.Errorf("settled by %+v", jobs)
		}
		if kept := must.Get(st.Contested(t.Context(), b.run.ID, 10)); len(kept) != 3 || kept[1].Host != "liar" || kept[1].Verdict != store.Outvoted {
			t.Errorf("kept %+v", kept)
		}
	})
}

func TestRedundantTasksAreCountedTwiceBeforeTheTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{Redundancy: 0.25})
		jobs := b.drain(func(job store.Job) store.Answer {
			b.wantNoTotal()
			if job.Task == 4 && job.Reason == store.First {
				return b.answer(job.Task, job.Round, "a", 8)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		b.wantRightTotal()
		if want := b.run.Tasks() + (b.run.Tasks()+3)/4 + 1; int64(len(jobs)) != want {
			t.Errorf("%d jobs, want %d", len(jobs), want)
		}
	})
}

func TestADoubleCheckFindsAndMendsAWrongSubtotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, true, store.Settings{})
		b.settle(b.answer(3, 0, "liar", 8))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
		if kept := must.Get(st.Contested(t.Context(), b.run.ID, 10)); len(kept) != 3 || kept[0].Task != 3 || kept[0].Verdict != store.Outvoted {
			t.Errorf("kept %+v", kept)
		}
	})
}

func TestADoubleCheckThatKeepsFailingGivesNoTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, true, store.Settings{})
		b.drain(func(job store.Job) store.Answer {
			if job.Task == 3 {
				return b.answer(job.Task, job.Round, "a", 8)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		if b.wantNoTotal(); b.run.State != store.Failed || !strings.Contains(b.run.Failure, "verify") {
			t.Fatalf("%s: %s", b.run.State, b.run.Failure)
		}
		// What verify does with a sound kernel.
		b.settle(b.answer(3, -7, "a", 0))
		must.Get(st.Resume(t.Context(), b.run.ID, store.Queued))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
	})
}

func TestAnEndlessDisputeFailsTheRunUntilAHostIsDistrusted(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		b.settle(b.answer(0, 0, "a", 0))
		b.settle(b.answer(0, 0, "liar", 1))
		b.drain(func(job store.Job) store.Answer {
			if job.Task == 0 {
				return b.answer(0, job.Round, "liar", job.Round)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		if b.run.State != store.Failed || !strings.Contains(b.run.Failure, "task 0 keep disagreeing") {
			t.Fatalf("%s: %s", b.run.State, b.run.Failure)
		}
		must.Get(Distrust(t.Context(), st, "liar"))
		must.Get(st.Resume(t.Context(), b.run.ID, store.Queued))
		b.settle()
		b.wantRightTotal()
	})
}

func TestDistrustReopensARunAndRecountsOnlyThatHostsTasks(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b, untouched := newBench(t, st, false, store.Settings{}), newBench(t, st, false, store.Settings{})
		untouched.drain(untouched.honestly("a"))
		b.settle(b.answer(2, 0, "liar", 8), b.answer(7, 0, "liar", 8))
		b.drain(b.honestly("a"))
		withdrawals := must.Get(Distrust(t.Context(), st, "liar"))
		if len(withdrawals) != 1 || withdrawals[0].Answers != 2 {
			t.Fatalf("withdrew %+v", withdrawals)
		}
		b.settle(b.answer(2, 1, "liar", 8))
		b.wantNoTotal()
		if jobs := b.drain(b.honestly("a")); len(jobs) != 2 {
			t.Errorf("recounted %+v", jobs)
		}
		b.wantRightTotal()
		untouched.settle()
		untouched.wantRightTotal()
	})
}

func TestImportIsIdempotentAndLeavesHolesToFill(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		answers := []store.Answer{b.answer(9, 0, "x", 0), b.answer(1, 0, "x", 0), b.answer(1, 0, "copy", 0), b.answer(9, 0, "y", 8)}
		if first, second := must.Get(Import(t.Context(), st, b.run.ID, answers)), must.Get(Import(t.Context(), st, b.run.ID, answers)); first != 3 || second != 0 {
			t.Errorf("added %d and then %d, want 3 and 0", first, second)
		}
		if _, err := Import(t.Context(), st, b.run.ID, []store.Answer{b.answer(2, 0, "x", 0), {Task: 1 << 40, Subtotal: new(big.Int)}}); err == nil {
			t.Error("imported a task that is out of range")
		}
		if jobs := b.drain(b.honestly("a")); int64(len(jobs)) != b.run.Tasks()-1 {
			t.Errorf("%d jobs for %d tasks", len(jobs), b.run.Tasks())
		}
		b.wantRightTotal()
	})
}

func TestAShardFinishesWithoutATotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		for _, shard := range []store.Shard{{Index: 2, Count: 3}, {Index: 999, Count: 999}} {
			b := newBench(t, st, false, store.Settings{Shard: shard})
			jobs := b.drain(b.honestly("a"))
			if b.run.State != store.Done || b.run.Total != nil || int64(len(jobs)) != b.run.Tasks() {
				t.Errorf("shard %v is %s with total %v after %d jobs", shard, b.run.State, b.run.Total, len(jobs))
			}
		}
	})
}

func TestTheProjectionRestsOnTheUnbrokenStretch(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		var answers []store.Answer
		for task := int64(1); task < b.run.Tasks()-3; task++ {
			answers = append(answers, b.answer(task, 0, "a", 0))
		}
		if p := b.settle(answers...).Progress.Projection; p != nil {
			t.Errorf("projected %+v from beyond a hole", p)
		}
		if p := b.settle(b.answer(0, 0, "a", 0)).Progress.Projection; p == nil || p.Low > q9 || p.High < q9 || p.High > 1.3*q9 {
			t.Errorf("projected %+v", p)
		}
	})
}

// Whatever order answers, repeats, imports and lies come in, the total is right once the liar is distrusted.
func TestAnyHistoryEndsInTheRightTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		for seed := range uint64(6) {
			random, b := rand.New(rand.NewPCG(seed, 0)), newBench(t, st, seed%2 == 0, store.Settings{Redundancy: float64(seed%3) / 2})
			must.Do(st.SetDistrusted(t.Context(), "liar", false))
			respond := func(job store.Job) store.Answer {
				if random.IntN(4) == 0 {
					return b.answer(job.Task, job.Round, "liar", 8*random.Int64N(3))
				}
				return b.answer(job.Task, job.Round, string(rune('a'+random.IntN(2))), 0)
			}
			for range 25 {
				stray := respond(store.Job{Task: random.Int64N(b.run.Tasks())})
				if random.IntN(2) == 0 {
					must.Get(Import(t.Context(), st, b.run.ID, []store.Answer{stray}))
				}
				answers := []store.Answer{stray, stray}
				for _, job := range must.Get(st.Dispatch(t.Context(), b.run.ID, random.IntN(6))) {
					answers = append(answers, respond(job))
				}
				b.settle(answers...)
			}
			must.Get(Distrust(t.Context(), st, "liar"))
			must.Get(st.Resume(t.Context(), b.run.ID, store.Queued))
			b.drain(b.honestly("a"))
			b.wantRightTotal()
		}
	})
}

// A worker's answer can outlive a restore from a backup, which takes the task's rounds back.
func TestAnAnswerFromARoundYetToComeDoesNotHoldUpTheRun(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{Redundancy: 1})
		b.settle(b.answer(0, 1, "a", 0))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
	})
}

func TestASubtotalThatHasGoneFromTheDatabaseIsCountedAgain(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		// Task 0 is counted as done, with no job and no answer.
		must.Get(st.Dispatch(t.Context(), b.run.ID, 1))
		must.Get(st.Update(t.Context(), b.run.ID, func(l *store.Ledger) error {
			l.Run.Progress.TasksDone++
			return l.ReplaceJobs(t.Context(), []int64{0}, nil)
		}))
		b.drain(b.honestly("a"))
		b.wantNoTotal()
		must.Get(st.Resume(t.Context(), b.run.ID, store.Queued))
		if jobs := b.drain(b.honestly("a")); len(jobs) != 1 || jobs[0].Task != 0 {
			t.Errorf("counted %+v again", jobs)
		}
		b.wantRightTotal()
	})
}

func TestDistrustGoesOnPastARunThatItCannotRead(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		damaged, b := newBench(t, st, false, store.Settings{}), newBench(t, st, false, store.Settings{})
		must.Get(st.Update(t.Context(), damaged.run.ID, func(l *store.Ledger) error {
			l.Run.Progress.Tally = []byte("0")
			return nil
		}))
		b.drain(b.honestly("liar"))
		if _, err := Distrust(t.Context(), st, "liar"); err == nil {
			t.Error("the damaged run was not reported")
		}
		b.settle()
		b.wantNoTotal()
	})
}

func TestAnInterruptedDistrustLeavesNoSubtotalOfThatHostInATotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, st *store.Store) {
		b := newBench(t, st, false, store.Settings{})
		b.settle(b.answer(2, 0, "liar", 8))
		must.Do(st.SetDistrusted(t.Context(), "liar", true))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
	})
}
