package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
)

// Backlog counts a run's open jobs.
type Backlog model.Backlog

// Reason says why a task is to be counted.
type Reason string

// The reasons for a job.
const (
	First   = Reason(model.First)   // it has no answer
	Recount = Reason(model.Recount) // its answer is to be checked
	Dispute = Reason(model.Dispute) // its answers differ
)

// Job is a count of one task that was asked for and has no answer yet.
type Job struct {
	RunID   int64
	Task    int64
	Round   int64 // tells this request from the earlier ones for the task
	Reason  Reason
	Avoid   []string // hosts that should count it only if there is no other
	Attempt int64    // how often it has been sent out
	Lost    bool     // it was sent before, and should go ahead of others

	Failures int64  // errors of the solver, not of the machinery
	Failure  string // the last of them
	FailedOn string // and its host
}

func outerJob(j model.Job) Job {
	return Job{j.RunID, j.Task, j.Round, Reason(j.Reason), j.Avoid, j.Attempt, j.Lost, j.Failures, j.Failure, j.FailedOn}
}

func outerJobs(jobs []model.Job, err error) ([]Job, error) { return each(jobs, outerJob), err }

func (j Job) inner() model.Job {
	return model.Job{RunID: j.RunID, Task: j.Task, Round: j.Round, Reason: model.Reason(j.Reason), Avoid: j.Avoid, Attempt: j.Attempt}
}

// Backlogs returns the backlog of each run that has open jobs, by run ID.
func (s *Store) Backlogs(ctx context.Context) (map[int64]Backlog, error) {
	inner, err := s.db().Backlogs(ctx)
	backlogs := make(map[int64]Backlog, len(inner))
	for id, backlog := range inner {
		backlogs[id] = Backlog(backlog)
	}
	return backlogs, err
}

// QueuedJobs lists the jobs that should be on the queue.
func (s *Store) QueuedJobs(ctx context.Context) ([]Job, error) {
	return outerJobs(s.db().QueuedJobs(ctx))
}

// FailingJobs lists up to limit open jobs of a run that a solver failed on, worst first.
func (s *Store) FailingJobs(ctx context.Context, runID int64, limit int) ([]Job, error) {
	return outerJobs(s.db().FailingJobs(ctx, runID, limit))
}

// ClaimedBy lists the jobs that a process has claimed and not answered.
func (s *Store) ClaimedBy(ctx context.Context, process string) ([]Job, error) {
	return outerJobs(s.db().ClaimedBy(ctx, process))
}

// Dispatch marks up to limit jobs of a running, queued run as being on the queue, and returns them.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Dispatch(ctx context.Context, runID int64, limit int) ([]Job, error) {
	return outerJobs(coordinator.Dispatch(ctx, s.db(), model.RunKey{ID: runID}, limit))
}

// ClaimNext is like Dispatch for a local run: it gives the jobs straight to a process.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) ClaimNext(ctx context.Context, runID int64, process string, limit int) ([]Job, error) {
	return outerJobs(coordinator.ClaimNext(ctx, s.db(), model.RunKey{ID: runID}, process, limit))
}

// Claim gives a job from the queue to a worker. It returns false if the job is answered, taken,
// not wanted now, or better left to another host.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Claim(ctx context.Context, run Run, task, round int64, worker Process) (Job, bool, error) {
	job, claimed, err := coordinator.Claim(ctx, s.db(), run.inner(), task, round, worker.inner())
	return outerJob(job), claimed, err
}

// Fail notes a solver's error. After five of them the job's run fails.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Fail(ctx context.Context, job Job, worker Process, cause error) error {
	return coordinator.Fail(ctx, s.db(), job.inner(), worker.inner(), cause)
}

// HandBack frees a job that a process has given up, unless it is answered.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) HandBack(ctx context.Context, job Job, process string) error {
	return s.db().HandBack(ctx, job.inner(), process)
}

// FreeOrphans frees the jobs of processes whose heartbeat has stopped, and returns their number.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) FreeOrphans(ctx context.Context) (int64, error) { return s.db().FreeOrphans(ctx) }

// FreeUnqueued frees jobs that the queue has lost, unless they have moved on, and returns their number.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) FreeUnqueued(ctx context.Context, jobs []Job) (int64, error) {
	return s.db().FreeUnqueued(ctx, each(jobs, Job.inner))
}

// Recall makes every job on the queue wait again.
//
// Deprecated: only the program's own scheduler and workers should call this.
func (s *Store) Recall(ctx context.Context) error { return s.db().Recall(ctx) }
