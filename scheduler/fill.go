package scheduler

import (
	"context"
	"errors"
	"slices"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
)

// fill tops up the window.
func (s *Scheduler) fill(ctx context.Context, runs []store.Run, processes []store.Process) error {
	if s.shares.admit(runs) {
		// What is on the queue was chosen among other runs.
		if err := s.store.Recall(ctx); err != nil {
			return err
		}
		s.note(&s.queueErr, "Redis", s.queue.Clear())
	}
	if len(runs) == 0 {
		return nil
	}
	backlogs, err := s.store.Backlogs(ctx)
	if err != nil {
		return err
	}
	demands := make([]demand, len(runs))
	for i, run := range runs {
		plan, err := s.store.Plan(run)
		if err != nil {
			return err
		}
		backlog := backlogs[run.ID]
		demands[i] = demand{
			run: run.ID, priority: run.Priority, taskSeconds: run.TaskSeconds(plan),
			queued: backlog.Queued, lost: backlog.Lost, available: backlog.Ready + run.Unsent(),
			threads: threadsFor(run, processes),
		}
	}
	for _, grant := range s.shares.divide(demands) {
		run := runs[slices.IndexFunc(runs, func(run store.Run) bool { return run.ID == grant.run })]
		jobs, err := s.store.Dispatch(ctx, run.ID, grant.jobs)
		if err != nil && !errors.Is(err, store.ErrNoRun) {
			return err
		}
		messages := make([]queue.Message, len(jobs))
		for i, job := range jobs {
			messages[i] = messageFor(run, job)
		}
		// After a failure the sweeper finds which of them arrived.
		if err := s.queue.Send(ctx, messages...); err != nil {
			if ctx.Err() == nil {
				s.note(&s.queueErr, "Redis", err)
			}
			break
		}
	}
	return nil
}

// threadsFor counts the threads that could take a run's tasks.
func threadsFor(run store.Run, processes []store.Process) (threads int64) {
	for _, p := range processes {
		if p.Role == store.RoleWorker && p.Live && !p.Distrusted && p.PlanVersion >= run.Spec.Version {
			threads += int64(p.Threads)
		}
	}
	return threads
}
