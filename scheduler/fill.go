package scheduler

import (
	"context"
	"errors"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
)

// fill tops up the window.
func (s *Scheduler) fill(ctx context.Context, runs []model.Run, processes []model.Process) error {
	if s.shares.admit(runs) {
		// What is on the queue was chosen among other runs.
		if err := s.db.Recall(ctx); err != nil {
			return err
		}
		s.note(&s.queueErr, "Redis", s.queue.Clear())
	}
	if len(runs) == 0 {
		return nil
	}
	backlogs, err := s.db.Backlogs(ctx)
	if err != nil {
		return err
	}
	demands := make([]demand, len(runs))
	for i, run := range runs {
		plan, err := s.db.Plan(run)
		if err != nil {
			return err
		}
		backlog := backlogs[run.ID]
		demands[i] = demand{
			run: run.ID, priority: run.Priority, taskSeconds: run.TaskSecondsAmong(plan, processes),
			queued: backlog.Queued, lost: backlog.Lost, available: backlog.Ready + run.Unsent(),
			threads: threadsFor(run, processes),
		}
	}
	for _, grant := range s.shares.divide(demands) {
		run := runs[slices.IndexFunc(runs, func(run model.Run) bool { return run.ID == grant.run })]
		jobs, err := coordinator.Dispatch(ctx, s.db, run.RunKey, grant.jobs)
		if err != nil && !errors.Is(err, model.ErrNoRun) {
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

// threadsFor counts the threads that could take a run's tasks. A token is believed no further than it could hold jobs.
func threadsFor(run model.Run, processes []model.Process) (threads int64) {
	byToken := map[string]int64{}
	for _, p := range processes {
		if !run.CountedBy(p) {
			continue
		}
		claimed := int64(p.Threads)
		if p.Token != "" {
			claimed = min(claimed, rules.MostAllowance-byToken[p.Token])
			byToken[p.Token] += claimed
		}
		threads += claimed
	}
	return threads
}
