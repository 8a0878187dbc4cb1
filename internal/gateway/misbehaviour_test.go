package gateway

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// Each of these has a task before the honest worker comes, and goes on in its way to the end.
func TestATokenCannotStallOrSpoilARun(t *testing.T) {
	t.Parallel()
	for name, misbehave := range map[string]func(visitor, wire.Job) error{
		"lying":        func(v visitor, job wire.Job) error { return v.answering(8)(job) },
		"failing":      func(v visitor, job wire.Job) error { return v.handBack(job, "out of memory") },
		"handing back": func(v visitor, job wire.Job) error { return v.handBack(job, "") },
		"forgetting":   func(visitor, wire.Job) error { return nil },
	} {
		for _, redundancy := range []float64{0, 1} {
			t.Run(fmt.Sprintf("%s with redundancy %g", name, redundancy), func(t *testing.T) {
				if testing.Short() && redundancy > 0 {
					t.Skip("takes some seconds")
				}
				b := newBench(t)
				run, v := b.submit(6, redundancy), b.visitor("mallory")
				first := v.take()
				b.directWorker()
				must.Do(misbehave(v, *first))
				v.serve(func(job wire.Job) error { return misbehave(v, job) })
				b.wantTotal(run)
				if suspects := must.Get(b.db.Suspects(t.Context())); len(suspects) > 0 != (name == "lying") || name == "lying" && suspects[0].Host != "mallory" {
					t.Errorf("the suspects are %v", suspects)
				}
			})
		}
	}
}

func TestATokenThatOnlyBeatsOrHoldsOnIsNotWaitedFor(t *testing.T) {
	b := newLongBench(t)
	run, v := b.submit(6, 1), b.visitor("mallory")
	held := v.take()
	b.directWorker()
	testserver.Eventually(t, "the run ends", func() bool {
		must.Get(v.beat(held.Ticket))
		return b.look(run).State != model.Running
	})
	b.wantTotal(run)
	testserver.Eventually(t, "it is told to drop the task", func() bool { return slices.Contains(must.Get(v.beat(held.Ticket)).Drop, held.Ticket) })
}

func TestATokenCannotHoard(t *testing.T) {
	b := newBench(t)
	b.submit(rules.FirstAllowance+50, 0)
	// This gateway's loans outlast the test, however slow the machine.
	v := b.visitor("mallory").through(b.startGatewayWith(wire.LongestHeartbeat))
	held := map[string]bool{}
	for {
		job, err := v.ask()
		if job != nil {
			held[job.Key] = true
		}
		if codeOf(err) == wire.OverLimit {
			break
		}
		must.Do(err)
	}
	if now := must.Get(b.db.HeldBy(t.Context(), v.secret.ID())); now != rules.FirstAllowance || len(held) < rules.FirstAllowance {
		t.Errorf("it holds %d tasks, and was given %d", now, len(held))
	}
}

func TestAHoardDoesNotHoldUpTheRun(t *testing.T) {
	const tasks = 40
	b := newLongBench(t)
	run, v := b.submit(tasks, 0), b.visitor("mallory")
	for range tasks {
		v.take()
	}
	b.directWorker()
	b.wantTotal(run)
}

func TestAnswersUnderOneTokenNeverConfirmEachOther(t *testing.T) {
	b := newBench(t)
	run, v := b.submit(6, 1), b.visitor("ada")
	var answers atomic.Int64
	v.serve(func(job wire.Job) error {
		answer, number := solve(job, 0), answers.Add(1)
		answer.Labels = wire.Labels{Machine: fmt.Sprint("machine ", number), Kernel: fmt.Sprint("kernel ", number)}
		_, err := v.answer(answer)
		return err
	})
	if end := b.awaitEnd(run); end.Total != nil || end.TasksConfirmed != 0 || answers.Load() != run.Tasks() {
		t.Errorf("%d answers confirmed %d tasks", answers.Load(), end.TasksConfirmed)
	}
}

func TestTwoTokensThatDisagreeGiveNoTotalUntilAThirdComes(t *testing.T) {
	b := newBench(t)
	honest, liar := b.visitor("ada"), b.visitor("mallory")
	must.Get(honest.ask())
	must.Get(liar.ask())
	honest.serve(honest.answering(0))
	liar.serve(liar.answering(8))
	run := b.submit(2, 0)
	if end := b.awaitEnd(run); end.State != model.Failed || end.Total != nil {
		t.Fatalf("the run is %s, with total %v", end.State, end.Total)
	}
	must.Get(coordinator.Resume(t.Context(), b.db, run.RunKey, model.Queued))
	b.awaitEnd(run)
	third := b.visitor("grace")
	third.serve(third.answering(0))
	b.awaitTotal(run)
}

func TestATokenHasOneSayForEachJobAndNoneInScheduling(t *testing.T) {
	b := newBench(t)
	run, v := b.submit(20, 0), b.visitor("mallory")
	plan := must.Get(b.db.Plan(run))
	first := v.take()
	must.Do(v.answering(0)(*first))
	v.serve(func(job wire.Job) error {
		answer := solve(job, 0)
		answer.CPUSeconds = 1e15
		_, err := v.answer(answer)
		return err
	})
	second := b.visitor("ada")
	second.serve(second.answering(0))
	if end := b.awaitTotal(run); end.TaskSeconds(plan) != run.TaskSeconds(plan) || end.Progress.CPUSeconds > 600 {
		t.Errorf("a task is now expected to take %g s, and the run has taken %g s", end.TaskSeconds(plan), end.Progress.CPUSeconds)
	}
	must.Do(v.answering(8)(*first))
	if end := must.Get(coordinator.Settle(t.Context(), b.db, run.RunKey)); end.State != model.Done {
		t.Errorf("changing its mind left the run %s", end.State)
	}
}
