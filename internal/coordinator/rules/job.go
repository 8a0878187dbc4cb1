package rules

import (
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const (
	// MostFailures is how often a solver may fail on one task before its run fails.
	MostFailures = 5
	// FailurePause is how much longer a job waits after each failure.
	FailurePause = 200 * time.Millisecond

	passOverPause       = 50 * time.Millisecond
	longestPassOverWait = 5 * time.Second
)

// Avoids reports whether a job is better left to another host, if there is one.
func Avoids(job model.Job, host string) bool {
	return slices.Contains(job.Avoid, host) || job.Failures > 0 && host == job.FailedOn
}

// PassOver reports whether a host should hand a job back, and for how long it should then wait.
func (s Situation) PassOver(job model.Job, host string) (pause time.Duration, pass bool) {
	pass = Avoids(job, host) && slices.ContainsFunc(s.Live, func(other string) bool { return !Avoids(job, other) })
	return min(time.Duration(job.Attempt)*passOverPause, longestPassOverWait), pass
}

// Kernel chooses among the kernels that a host has for a task, its usual one first.
//
// A host that has counted the task before takes the one that it has used least. Any other host
// takes its usual one or, to cast doubt on a kernel too, a fast one that nobody has used.
func Kernel(kernels []search.Kernel, host string, tried []model.Witness, doubtKernels bool) search.Kernel {
	uses := func(kernel search.Kernel, by func(string) bool) (times int) {
		for _, w := range tried {
			if w.Kernel == kernel && by(w.Host) {
				times++
			}
		}
		return times
	}
	here, anywhere := func(h string) bool { return h == host }, func(string) bool { return true }
	if slices.ContainsFunc(tried, func(w model.Witness) bool { return here(w.Host) }) {
		return slices.MinFunc(kernels, func(a, b search.Kernel) int { return uses(a, here) - uses(b, here) })
	}
	for _, kernel := range kernels {
		if doubtKernels && kernel != search.Go && kernel != search.Plain && uses(kernel, anywhere) == 0 {
			return kernel
		}
	}
	return kernels[0]
}
