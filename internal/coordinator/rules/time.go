package rules

import (
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const (
	leastPatience = 2 * time.Minute
	// A worker has tasksInAClaim usual tasks' time for a job, and at least beatsInAClaim of its heartbeats.
	tasksInAClaim, beatsInAClaim = 10, 8
	// slowKernel is how much longer the portable kernel may take, which a host uses to check itself.
	slowKernel = 25
	// enoughToJudge is how many answers it takes to know a task's usual time.
	enoughToJudge = 8
)

func duration(seconds float64) time.Duration {
	const longest = 365 * 24 * time.Hour
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}

// MendTimes brings back to the present a run's times that a step of the clock has left in the future.
func MendTimes(run model.Run, now time.Time) model.Run {
	p, future := &run.Progress, now.Add(model.ClockSlack)
	if p.ResumedAt.After(future) {
		p.ResumedAt = now
	}
	if p.MovedAt.After(future) || p.MovedAt.IsZero() && run.State == model.Running {
		p.MovedAt = now
	}
	return run
}

// usualSeconds is the time by the clock to expect of a task.
func usualSeconds(run model.Run, plan *search.Plan) float64 {
	return max(run.ProcessorSeconds(plan), run.Progress.Direct.RecentSeconds)
}

// ClaimPeriod is how long a direct worker may have a job before it counts as stuck.
func ClaimPeriod(run model.Run, plan *search.Plan, job model.Job, worker model.Process) time.Duration {
	seconds := tasksInAClaim * max(usualSeconds(run, plan), run.Progress.Direct.LongestSeconds)
	checksItself := slices.ContainsFunc(job.Tried, func(w model.Witness) bool { return w.Host == worker.Host })
	if checksItself || worker.Kernel == search.Go || worker.Kernel == search.Plain {
		seconds *= slowKernel
	}
	return max(duration(seconds), beatsInAClaim*worker.Heartbeat())
}

// MayReassign reports whether an overdue job should go elsewhere now. While a task's time is
// only a guess, that waits until there is nothing else to send.
func MayReassign(run model.Run) bool {
	return run.Progress.Direct.Answers >= enoughToJudge || run.Unsent() == 0
}

// Reassigned gives a job as it is stored when it is taken from a host, or lent to one: should it go out again, others are preferred.
func Reassigned(job model.Job, host string) model.Job {
	job.Avoid = withName(slices.Clip(job.Avoid), host)
	return job
}

// Silence is how long a running run has been without a new answer, and whether that is too long.
func Silence(run model.Run, plan *search.Plan, recounting bool, now time.Time) (silence time.Duration, tooLong bool) {
	since := run.Progress.MovedAt
	if since.IsZero() && run.Progress.TasksDone == 0 {
		since = run.CreatedAt
	}
	if since.IsZero() || run.State != model.Running {
		return 0, false
	}
	usual := max(usualSeconds(run, plan), run.Progress.TaskSeconds)
	seconds := max(tasksInAClaim*usual, 3*run.Progress.Direct.LongestSeconds)
	if recounting {
		seconds = max(seconds, 2*slowKernel*usual)
	}
	silence = max(now.Sub(since), 0)
	return silence, silence > max(duration(seconds), leastPatience)
}
