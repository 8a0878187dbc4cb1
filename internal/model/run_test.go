package model

import (
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// Runs share workers by these times, so a new one would otherwise wait for hundreds of an older one's tasks for each of its own.
func TestANewRunIsGuessedAtTheSpeedOfItsWorkers(t *testing.T) {
	plan, run := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 28}})), Run{}
	core := Process{Live: true, Role: RoleWorker, Kernel: search.AVX2}
	card, claimed, lost := core, core, core
	card.Kernel, claimed.Kernel, lost.Kernel = search.CUDA, search.CUDA, search.CUDA
	claimed.Token, lost.Live = "ada", false
	if seconds := run.TaskSecondsAmong(plan, []Process{core, claimed, lost}); seconds < 30 {
		t.Errorf("with no direct card, a task is to take %v s", seconds)
	}
	if seconds := run.TaskSecondsAmong(plan, []Process{core, card}); seconds > 0.3 {
		t.Errorf("with a card, a task is to take %v s", seconds)
	}
}

func TestATokensTimeIsJudgedByTheCardThatItClaims(t *testing.T) {
	for claimed, want := range map[string]search.Kernel{"cuda": search.CUDA, "avx2": GatewayKernel, "": GatewayKernel} {
		if got := (Answer{Kernel: GatewayKernel, Card: CardOf(search.Kernel(claimed), "")}).TimedKernel(); got != want {
			t.Errorf("a claim of %q is timed as %s", claimed, got)
		}
	}
}
