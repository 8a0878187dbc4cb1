package report

import (
	"math"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// GuessSecondsLeft stands in for the time left until a run's pace is known, by the plan's model of its
// cost. That is too rough for a short run, and for one on cards, which get 0.
func GuessSecondsLeft(run model.Run, plan *search.Plan, threads int64, kernels ...search.Kernel) float64 {
	onCard := func(k search.Kernel) bool { return k.MainFor(plan).OnCard() }
	tasks := run.Tasks() - run.Progress.TasksDone
	each, measured := run.MeasuredTaskSeconds()
	if !measured {
		each = roughSecondsOn(plan, kernels) / float64(plan.Tasks())
	}
	seconds := float64(tasks) * each / float64(max(min(threads, tasks), 1))
	if seconds <= time.Hour.Seconds() || run.Progress.Direct.OnCards || slices.ContainsFunc(kernels, onCard) {
		return 0
	}
	return math.Round(seconds)
}

// roughSecondsOn is a plan's CPU time if the kernels have as many threads each.
func roughSecondsOn(plan *search.Plan, kernels []search.Kernel) float64 {
	if len(kernels) == 0 {
		return plan.RoughCPUSeconds()
	}
	var rate float64
	for _, kernel := range kernels {
		rate += 1 / plan.RoughSecondsOn(kernel.MainFor(plan))
	}
	return float64(len(kernels)) / rate
}
