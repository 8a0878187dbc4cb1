package report

import (
	"math"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func TestTheFirstGuessAllowsForTheKernels(t *testing.T) {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 26}}))
	run := model.Run{PlanTasks: plan.Tasks()}
	for _, test := range []struct {
		kernels []search.Kernel
		factor  float64
	}{
		{nil, 1},
		{[]search.Kernel{search.AVX2}, 1},
		{[]search.Kernel{search.AVX512}, 0.5},
		{[]search.Kernel{search.Go}, 25},
		{[]search.Kernel{search.AVX512, search.AVX2}, 2.0 / 3},
		{[]search.Kernel{search.AVX2, search.CUDA}, 0},
	} {
		if got, want := GuessSecondsLeft(run, plan, 2, test.kernels...), test.factor*plan.RoughCPUSeconds()/2; math.Abs(got-want) > 1 {
			t.Errorf("on %v: %v s, not %v", test.kernels, got, want)
		}
	}
	run.Progress = model.Progress{TasksDone: plan.Tasks() - 1000, TaskSeconds: 20}
	if got := GuessSecondsLeft(run, plan, 2, search.Go); got != 10000 {
		t.Errorf("1,000 tasks of a measured 20 s take two threads %v s", got)
	}
}
