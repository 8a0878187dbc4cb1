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

// fit is how well a host suits a job, best first.
type fit int

const (
	suited     fit = iota
	secondBest     // a token's count would have to be made again by another host
	avoided        // it has had the job, or is suspect
	lapsed         // it may never answer
	useless        // a token cannot confirm itself
)

func (s Situation) fit(job model.Job, p model.Process) fit {
	switch tried := slices.ContainsFunc(job.Tried, func(w model.Witness) bool { return w.Host == p.Host }); {
	case p.Borrowed() && tried && job.Reason != model.Dispute:
		return useless
	case p.Lapsed && !Fresh(job):
		return lapsed
	case slices.Contains(job.Avoid, p.Host) || job.Failures > 0 && p.Host == job.FailedOn:
		return avoided
	case p.Borrowed() && (job.Reason == model.SpotCheck || job.Reason == model.First && s.keptFrom(job.Task, p.Host)):
		return secondBest
	}
	return suited
}

// Fresh reports whether no host has had a job's task.
func Fresh(job model.Job) bool { return job.Reason == model.First && len(job.Avoid) == 0 }

// Suits reports whether no host could be better for a job. It does not depend on who else is at work.
func (s Situation) Suits(job model.Job, p model.Process) bool { return s.fit(job, p) == suited }

// Takers says which hosts may have a job: those for which no better one is at work. Nobody waits for a host that has lapsed.
func (s Situation) Takers(job model.Job) func(model.Process) bool {
	best := lapsed
	for _, other := range s.Live {
		if !other.Lapsed {
			best = min(best, s.fit(job, other))
		}
	}
	return func(p model.Process) bool { return s.fit(job, p) <= best }
}

// PassOverPause is how long a job waits after a host has let it pass.
func PassOverPause(job model.Job) time.Duration {
	return min(time.Duration(job.Attempt)*passOverPause, longestPassOverWait)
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
