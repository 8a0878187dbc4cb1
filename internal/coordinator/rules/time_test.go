package rules

import (
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// A task of n=32 takes a card seconds, and a core most of an hour.
func TestAProcessorIsNotHeldToACardsPace(t *testing.T) {
	const onCard, onCore = 4 * time.Second, 45 * time.Minute
	plan, now := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 32}})), time.Now()
	for kernel, patient := range map[search.Kernel]bool{search.CUDA: true, search.AVX2: false} {
		run := model.Run{State: model.Running, Progress: model.Progress{TasksDone: 100, TaskSeconds: onCard.Seconds(), MovedAt: now.Add(-onCore)}}
		for range run.Progress.TasksDone {
			run.Progress.Charge(model.Answer{Kernel: kernel, Card: model.CardOf(kernel, ""), CPU: onCard, Wall: onCard})
		}
		claim, loan := ClaimPeriod(run, plan, model.Job{}, model.Process{Kernel: search.AVX2}), LoanPeriod(run.ProcessorSeconds(plan), time.Minute)
		if _, tooLong := Silence(run, plan, false, now); (claim > onCore) != patient || (loan > onCore) != patient || tooLong == patient {
			t.Errorf("after answers by %s, a claim lasts %v and a loan %v, and the run is stalled: %t", kernel, claim, loan, tooLong)
		}
	}
}
