package coordinator

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const q9 = 352

// bench is a run of n=9 whose jobs a test answers by hand.
type bench struct {
	*testing.T
	db   *store.DB
	run  model.Run
	plan *search.Plan
}

func newBench(t *testing.T, db *store.DB, doubleCheck bool, settings model.Settings) *bench {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 9}, Method: search.Prefix, TasksWanted: 40, DoubleCheck: doubleCheck}))
	settings.Mode = model.Queued
	return &bench{t, db, must.Get(db.CreateRun(t.Context(), plan, settings)), plan}
}

func (b *bench) answer(task, round int64, host string, wrongBy int64) model.Answer {
	subtotal := must.Get(must.Get(search.NewSolver(search.Go)).Solve(b.Context(), b.plan, task))
	subtotal.Add(subtotal, big.NewInt(wrongBy))
	return model.Answer{
		Task: task, Origin: model.OriginOfRound(round), Round: round, Host: host, Subtotal: subtotal, CPU: time.Millisecond,
		Kernel: []search.Kernel{search.Go, search.Plain}[round&1], Checksum: model.Checksum(b.run.Fingerprint, task, subtotal),
	}
}

func (b *bench) settle(answers ...model.Answer) model.Run {
	must.Do(b.db.Record(b.Context(), b.run, answers...))
	b.run = must.Get(Settle(b.Context(), b.db, b.run.RunKey))
	return b.run
}

func (b *bench) load(answers []model.Answer) (added int64, err error) {
	return Import{Tasks: slices.Chunk(answers, 1)}.Into(b.Context(), b.db, b.run)
}

// join starts a worker on each host.
func (b *bench) join(hosts ...string) {
	for _, host := range hosts {
		worker := model.NewProcess(model.RoleWorker)
		worker.Host = host
		must.Do(b.db.Heartbeat(b.Context(), worker, time.Hour))
	}
}

// drain answers jobs until there are none, and returns them.
func (b *bench) drain(respond func(model.Job) model.Answer) (all []model.Job) {
	for b.settle(); ; {
		jobs := must.Get(Dispatch(b.Context(), b.db, b.run.RunKey, 1000))
		if len(jobs) == 0 {
			if b.settle(); b.run.State == model.Running && b.run.Unsent() > 0 {
				continue
			}
			return all
		}
		answers := make([]model.Answer, len(jobs))
		for i, job := range jobs {
			answers[i] = respond(job)
		}
		b.settle(answers...)
		all = append(all, jobs...)
	}
}

func (b *bench) honestly(host string) func(model.Job) model.Answer {
	return func(job model.Job) model.Answer { return b.answer(job.Task, job.Round, host, 0) }
}

func (b *bench) wantRightTotal() {
	b.Helper()
	if b.run.State != model.Done || b.run.Total.Int64() != q9 || b.run.Progress.TasksDone != b.run.Tasks() {
		b.Fatalf("run is %s (%s) with total %v and %d tasks done", b.run.State, b.run.Failure, b.run.Total, b.run.Progress.TasksDone)
	}
	if p := b.run.Progress.Projection; p == nil || p.High-p.Low > 0.01 || p.Count < q9-0.01 || p.Count > q9+0.01 {
		b.Fatalf("the running sums end at %+v", p)
	}
}

func (b *bench) wantNoTotal() {
	b.Helper()
	if b.run.State == model.Done || b.run.Total != nil {
		b.Fatalf("run is %s with total %v", b.run.State, b.run.Total)
	}
}

func TestAnAnswerDeliveredTwiceCountsOnce(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		repeated := b.answer(0, 0, "a", 0)
		b.settle(repeated, repeated)
		b.drain(b.honestly("a"))
		b.settle(repeated)
		b.wantRightTotal()
		if answers := must.Get(db.Answers(t.Context(), b.run.ID, 0)); len(answers) != 1 {
			t.Errorf("stored %+v", answers)
		}
	})
}

func TestTotalsGoBeyond64Bits(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 32}, Method: search.Prefix, TasksWanted: 40}))
		b := &bench{t, db, must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Queued})), plan}
		// Task 0 makes up the remainder that the half-turn and quarter-turn solutions call for.
		each, want := new(big.Int).Lsh(big.NewInt(1), 70), new(big.Int).Lsh(big.NewInt(plan.Tasks()), 70)
		extra := new(big.Int)
		for search.CheckTotal(plan.Spec().Problem, extra).Outcome == search.CheckFailed {
			extra.Add(extra, big.NewInt(1))
		}
		b.drain(func(job model.Job) model.Answer {
			answer := model.Answer{Task: job.Task, Round: job.Round, Origin: model.FromJob, Host: "a", Subtotal: each}
			if job.Task == 0 {
				answer.Subtotal = new(big.Int).Add(each, extra)
			}
			return answer
		})
		if got := must.Get(db.Run(t.Context(), b.run.RunKey)).Total; got == nil || got.Cmp(want.Add(want, extra)) != 0 {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestALateDissentTakesBackTheTotalUntilItIsSettled(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		b.drain(b.honestly("a"))
		b.settle(b.answer(5, 0, "liar", 8))
		b.wantNoTotal()
		jobs := b.drain(b.honestly("c"))
		b.wantRightTotal()
		if len(jobs) != 1 || jobs[0].Reason != model.Dispute || strings.Join(jobs[0].Avoid, " ") != "a liar" {
			t.Errorf("settled by %+v", jobs)
		}
		if kept := must.Get(db.Contested(t.Context(), b.run.ID, 10)); len(kept) != 3 || kept[1].Host != "liar" || kept[1].Verdict != model.Outvoted {
			t.Errorf("kept %+v", kept)
		}
	})
}

func TestRedundantTasksAreCountedTwiceBeforeTheTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{Redundancy: 0.25})
		jobs := b.drain(func(job model.Job) model.Answer {
			b.wantNoTotal()
			if job.Task == 1 && job.Reason == model.First {
				return b.answer(job.Task, job.Round, "a", 8)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		b.wantRightTotal()
		// The host's first answers are always checked, and once it has lost, all of them.
		if want := 2*b.run.Tasks() + 1; int64(len(jobs)) != want || b.run.TasksConfirmed != b.run.Tasks() {
			t.Errorf("%d jobs, want %d; %d tasks confirmed", len(jobs), want, b.run.TasksConfirmed)
		}
	})
}

func TestADoubleCheckFindsAndMendsAWrongSubtotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, true, model.Settings{})
		b.settle(b.answer(3, 0, "liar", 8))
		b.drain(func(job model.Job) model.Answer {
			return b.answer(job.Task, job.Round, fmt.Sprint("host", len(job.Tried)), 0)
		})
		b.wantRightTotal()
		if kept := must.Get(db.Contested(t.Context(), b.run.ID, 10)); len(kept) != 3 || kept[0].Task != 3 || kept[0].Verdict != model.Outvoted {
			t.Errorf("kept %+v", kept)
		}
	})
}

func TestADoubleCheckThatKeepsFailingGivesNoTotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, true, model.Settings{})
		b.drain(func(job model.Job) model.Answer {
			if job.Task == 3 {
				return b.answer(job.Task, job.Round, "a", 8)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		if b.wantNoTotal(); b.run.State != model.Failed || !strings.Contains(b.run.Failure, "verify") {
			t.Fatalf("%s: %s", b.run.State, b.run.Failure)
		}
		// What verify does on a sound machine, which then counts the faulty one's other tasks too.
		b.join("b", "c")
		b.settle(b.answer(3, -7, "b", 0), b.answer(3, -8, "c", 0))
		b.drain(b.honestly("b"))
		b.wantRightTotal()
	})
}

func TestAnEndlessDisputeFailsTheRunUntilAHostIsDistrusted(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		b.join("liar")
		b.settle(b.answer(0, 0, "a", 0), b.answer(0, -7, "a", 0), b.answer(0, 0, "liar", 1), b.answer(0, -7, "liar", 1))
		b.drain(func(job model.Job) model.Answer {
			if job.Task == 0 {
				return b.answer(0, job.Round, "liar", 1)
			}
			return b.answer(job.Task, job.Round, "a", 0)
		})
		if b.run.State != model.Failed || !strings.Contains(b.run.Failure, "task 0 keep disagreeing") {
			t.Fatalf("%s: %s", b.run.State, b.run.Failure)
		}
		must.Get(Distrust(t.Context(), db, "liar", nil))
		b.settle()
		b.wantRightTotal()
	})
}

func TestDistrustReopensARunAndRecountsOnlyThatHostsTasks(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b, untouched := newBench(t, db, false, model.Settings{}), newBench(t, db, false, model.Settings{})
		untouched.drain(untouched.honestly("a"))
		b.settle(b.answer(2, 0, "liar", 8), b.answer(7, 0, "liar", 8))
		b.drain(b.honestly("a"))
		withdrawals := must.Get(Distrust(t.Context(), db, "liar", nil))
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
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		answers := []model.Answer{b.answer(9, 0, "x", 0), b.answer(1, 0, "x", 0), b.answer(1, 0, "", 0), b.answer(9, 0, "y", 8)}
		if first, second := must.Get(b.load(answers)), must.Get(b.load(answers)); first != 3 || second != 0 {
			t.Errorf("added %d and then %d, want 3 and 0", first, second)
		}
		if _, err := b.load([]model.Answer{b.answer(2, 0, "x", 0), {Task: 1 << 40, Subtotal: new(big.Int)}}); err == nil {
			t.Error("imported a task that is out of range")
		}
		if jobs := b.drain(b.honestly("a")); int64(len(jobs)) != b.run.Tasks()-1 {
			t.Errorf("%d jobs for %d tasks", len(jobs), b.run.Tasks())
		}
		b.wantRightTotal()
	})
}

func TestAShardFinishesWithoutATotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		for _, shard := range []model.Shard{{Index: 2, Count: 3}, {Index: 999, Count: 999}} {
			b := newBench(t, db, false, model.Settings{Shard: shard})
			jobs := b.drain(b.honestly("a"))
			if b.run.State != model.Done || b.run.Total != nil || int64(len(jobs)) != b.run.Tasks() {
				t.Errorf("shard %v is %s with total %v after %d jobs", shard, b.run.State, b.run.Total, len(jobs))
			}
		}
	})
}

func TestTheProjectionRestsOnTheUnbrokenStretch(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		var answers []model.Answer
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
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		for seed := range uint64(6) {
			random, b := rand.New(rand.NewPCG(seed, 0)), newBench(t, db, seed%2 == 0, model.Settings{Redundancy: float64(seed%3) / 2})
			must.Do(db.LiftBar(t.Context(), "liar"))
			respond := func(job model.Job) model.Answer {
				if random.IntN(4) == 0 {
					return b.answer(job.Task, job.Round, "liar", 8*random.Int64N(3))
				}
				return b.answer(job.Task, job.Round, string(rune('a'+random.IntN(2))), 0)
			}
			for range 25 {
				stray := respond(model.Job{Task: random.Int64N(b.run.Tasks())})
				if random.IntN(2) == 0 {
					must.Get(b.load([]model.Answer{stray}))
				}
				answers := []model.Answer{stray, stray}
				for _, job := range must.Get(Dispatch(t.Context(), db, b.run.RunKey, random.IntN(6))) {
					answers = append(answers, respond(job))
				}
				b.settle(answers...)
			}
			must.Get(Distrust(t.Context(), db, "liar", nil))
			b.drain(func(job model.Job) model.Answer {
				return b.answer(job.Task, job.Round, fmt.Sprint("fresh", job.Round), 0)
			})
			b.wantRightTotal()
			must.Do(db.Delete(t.Context(), b.run.ID))
		}
	})
}

// A worker's answer can outlive a restore from a backup, which takes the task's rounds back.
func TestAnAnswerFromARoundYetToComeDoesNotHoldUpTheRun(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{Redundancy: 1})
		b.settle(b.answer(0, 1, "a", 0))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
	})
}

func TestASubtotalThatHasGoneFromTheDatabaseIsCountedAgain(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		// Task 0 is counted as done, with no job and no answer.
		must.Get(Dispatch(t.Context(), db, b.run.RunKey, 1))
		must.Get(db.Update(t.Context(), b.run.RunKey, func(l *store.Ledger) error {
			l.Run.Progress.TasksDone++
			return l.CloseJobs(t.Context(), []int64{0})
		}))
		if jobs := b.drain(b.honestly("a")); int64(len(jobs)) != b.run.Tasks() || jobs[len(jobs)-1].Task != 0 {
			t.Errorf("counted %+v again", jobs)
		}
		b.wantRightTotal()
	})
}

func TestDistrustGoesOnPastARunThatItCannotRead(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		damaged, b := newBench(t, db, false, model.Settings{}), newBench(t, db, false, model.Settings{})
		must.Get(db.Update(t.Context(), damaged.run.RunKey, func(l *store.Ledger) error {
			l.Run.Progress.Tally = []byte("0")
			return nil
		}))
		b.drain(b.honestly("liar"))
		if _, err := Distrust(t.Context(), db, "liar", nil); err == nil {
			t.Error("the damaged run was not reported")
		}
		b.settle()
		b.wantNoTotal()
	})
}

func TestAnInterruptedDistrustLeavesNoSubtotalOfThatHostInATotal(t *testing.T) {
	teststore.Each(t, func(t *testing.T, db *store.DB) {
		b := newBench(t, db, false, model.Settings{})
		b.settle(b.answer(2, 0, "liar", 8))
		must.Do(db.SetBar(t.Context(), model.Bar{Host: "liar"}))
		b.drain(b.honestly("a"))
		b.wantRightTotal()
	})
}

// The few tasks of symmetric solutions are all done long before the others.
func TestAProjectionIsNeverExactOrFarOffBeforeTheTotal(t *testing.T) {
	const distinct12 = 1787
	db := teststore.Open(t, filepath.Join(t.TempDir(), "test.db"))
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 12, Kind: search.Distinct}, TasksWanted: 150, DoubleCheck: true}))
	b := &bench{t, db, must.Get(db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Queued})), plan}
	for task := range plan.Tasks() {
		b.settle(b.answer(task, 0, "a", 8*max(0, 1-task)))
		if p := b.run.Progress.Projection; p != nil && (p.Low == p.High || p.High < distinct12/2 || b.run.Rechecking) {
			t.Fatalf("after task %d the projection is %+v", task, p)
		}
	}
	if !b.run.Rechecking {
		t.Errorf("the run is %s", b.run.State)
	}
}
