package gateway

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/search"
)

func (b *bench) submitDoubleChecked(tasks int64, redundancy float64) model.Run {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, Method: search.Prefix, TasksWanted: tasks, DoubleCheck: true}))
	return must.Get(b.db.CreateRun(b.Context(), plan, model.Settings{Mode: model.Queued, Redundancy: redundancy}))
}

func (v visitor) answeringZero(job wire.Job) error {
	_, err := v.answer(wire.Answer{Ticket: job.Ticket, Count: "0"})
	return err
}

// crowd starts tokens, and returns once each is asking for work.
func (b *bench) crowd(name string, tokens int, behave func(visitor) func(wire.Job) error) {
	for i := range tokens {
		v := b.visitor(fmt.Sprint(name, i))
		v.serve(behave(v))
	}
	testserver.Eventually(b.TB, "all are asking", func() bool {
		return !slices.ContainsFunc(must.Get(b.db.Processes(b.Context())), func(p model.Process) bool { return p.Idle })
	})
}

func alwaysZero(v visitor) func(wire.Job) error { return v.answeringZero }

func TestALoneTokenGivesNoTotalEvenIfBothPassesAgree(t *testing.T) {
	b := newBench(t)
	b.crowd("mallory", 1, alwaysZero)
	run := b.submitDoubleChecked(20, 0.02)
	if end := b.awaitEnd(run); end.Total != nil || !strings.Contains(end.Failure, "needs a second host") {
		t.Fatalf("the run is %s (%s), with total %v", end.State, end.Failure, end.Total)
	}
	b.directWorker()
	b.awaitTotal(run)
}

func TestOneWrongAnswerAmongThreeTokensIsFound(t *testing.T) {
	b := newBench(t)
	var answers atomic.Int64
	b.crowd("token", 3, func(v visitor) func(wire.Job) error {
		return func(job wire.Job) error {
			if answers.Add(1) == 25 {
				return v.answering(8)(job)
			}
			return v.answering(0)(job)
		}
	})
	b.wantTotal(b.submit(40, 0))
}

func TestTokensThatAgreeOnZeroDoNotOutvoteOnesOwnMachine(t *testing.T) {
	b := newLongBench(t)
	b.directWorker()
	b.crowd("mallory", 2, alwaysZero)
	b.wantTotal(b.submit(40, 0.02))
	if suspects := must.Get(b.db.Suspects(t.Context())); slices.ContainsFunc(suspects, func(s model.Suspect) bool { return s.Host == "direct" }) {
		t.Errorf("the suspects are %v", suspects)
	}
}

func TestTenTokensKeepToTheirPasses(t *testing.T) {
	b := newBench(t)
	var answers atomic.Int64
	b.crowd("token", 10, func(v visitor) func(wire.Job) error {
		return func(job wire.Job) error {
			answers.Add(1)
			return v.answering(0)(job)
		}
	})
	run := b.submitDoubleChecked(200, 0)
	if b.wantTotal(run); float64(answers.Load()) > 1.1*float64(run.Tasks()) {
		t.Errorf("%d tasks took %d counts", run.Tasks(), answers.Load())
	}
}

func TestTokensThatLetLoansLapseAreNotWaitedFor(t *testing.T) {
	t.Parallel()
	t.Run("holding them", func(t *testing.T) { testLapses(t, true) })
	t.Run("forgetting them", func(t *testing.T) { testLapses(t, false) })
}

func testLapses(t *testing.T, admitsHolding bool) {
	b := newBench(t)
	var afterLapse atomic.Int64
	var silent []visitor
	for i := range 3 {
		silent = append(silent, b.visitor(fmt.Sprint("silent", i)))
	}
	run := b.submit(12, 0)
	for _, v := range silent {
		held := []string{v.take().Ticket}
		b.background(func(context.Context) error {
			for {
				if !admitsHolding {
					held = nil
				}
				if _, err := v.beat(held...); err != nil {
					return err
				}
				lapsed := slices.ContainsFunc(must.Get(b.db.Processes(context.Background())), func(p model.Process) bool { return p.Token == v.secret.ID() && p.Lapsed })
				if job, _ := v.ask(); job != nil {
					if held = append(held, job.Ticket); lapsed {
						afterLapse.Add(1)
					}
				}
			}
		})
	}
	for i := range 2 {
		v := b.visitor(fmt.Sprint("honest", i))
		v.serve(v.answering(0))
	}
	b.wantTotal(run)
	if status := must.Get(report.RunStatus(t.Context(), b.db, run.RunKey)); len(status.Lapsed) != 3 || afterLapse.Load() > 0 {
		t.Errorf("status names %v, which got %d jobs after that", status.Lapsed, afterLapse.Load())
	}
}

func (b *bench) ownMachine(secret token.Secret, labels wire.Labels) visitor {
	v := visitor{bench: b, secret: secret, caller: wire.Caller{Worker: labels.Machine}, labels: labels}.through(b.url)
	must.Get(v.beat())
	return v
}

func TestEachMachineUnderATokenOfOnesOwnIsAHost(t *testing.T) {
	b := newBench(t)
	secret := must.Get(coordinator.CreateToken(t.Context(), b.db, "rented", coordinator.TokenTerms{Own: true}))
	one := b.ownMachine(secret, wire.Labels{Machine: "one", Kernel: "cuda", Card: "H100", Boot: "A"})
	if name := must.Get(b.ownMachine(secret, wire.Labels{Machine: "container", Boot: "A"}).beat()).Name; name != "rented/one" {
		t.Errorf("a second container of that machine is %s", name)
	}
	one.serve(one.answering(0))
	first := b.submit(6, 0)
	b.wantTotal(first)
	if a := must.Get(b.db.Answers(t.Context(), first.ID, 0))[0]; a.Host != "rented/one" || a.Kernel != search.CUDA || a.Card != "H100" {
		t.Errorf("%+v", a)
	}

	two := b.ownMachine(secret, wire.Labels{Machine: "two", Kernel: "cuda", Boot: "B"})
	must.Get(two.ask())
	two.serve(two.answering(0))
	if end := b.wantTotal(b.submit(6, 1)); end.TasksConfirmed != end.Tasks() {
		t.Errorf("%d tasks are confirmed", end.TasksConfirmed)
	}
}

func TestMachinesOfOnesOwnAreDrainedAndDistrustedOneByOne(t *testing.T) {
	b := newBench(t)
	secret := must.Get(coordinator.CreateToken(t.Context(), b.db, "rented", coordinator.TokenTerms{Own: true}))
	one, two := b.ownMachine(secret, wire.Labels{Machine: "one"}), b.ownMachine(secret, wire.Labels{Machine: "two"})
	run := b.submit(6, 0)
	must.Do(one.answering(8)(*one.take()))
	must.Get(b.db.Drain(t.Context(), "rented/one"))
	if !must.Get(one.beat()).Drain || must.Get(two.beat()).Drain {
		t.Error("the wrong machine is drained")
	}
	must.Get(coordinator.Distrust(t.Context(), b.db, "rented/one", nil))
	testserver.Eventually(t, "it is refused", func() bool {
		job, err := one.ask()
		if job != nil {
			t.Error("it got a job")
		}
		return codeOf(err) == wire.Distrusted
	})
	two.serve(two.answering(0))
	b.wantTotal(run)
}

func TestAMachineOfOnesOwnIsToldWhichKernelsItHasUsed(t *testing.T) {
	b := newBench(t)
	v := b.ownMachine(must.Get(coordinator.CreateToken(t.Context(), b.db, "rented", coordinator.TokenTerms{Own: true})), wire.Labels{Machine: "one", Kernel: "avx2"})
	b.submit(1, 1)
	for {
		job := v.take()
		if len(job.KernelsUsed) > 0 {
			if !slices.Equal(job.KernelsUsed, []search.Kernel{search.AVX2}) {
				t.Errorf("it is told %v", job.KernelsUsed)
			}
			return
		}
		must.Do(v.answering(0)(*job))
	}
}

func TestAnImpossibleSubtotalIsRefused(t *testing.T) {
	b := newBench(t)
	b.submit(6, 0)
	v := b.visitor("mallory")
	if result := must.Get(v.answer(wire.Answer{Ticket: v.take().Ticket, Count: "18446744073709551615"}))[0]; result.Stored || !strings.Contains(result.Reason, "impossible") {
		t.Errorf("%+v", result)
	}
}
