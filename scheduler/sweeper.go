package scheduler

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
)

// Lost workers stay on the list for a while, so that people can see them.
const forgetLostAfter = time.Hour

// sweeper is what the search for lost jobs remembers.
type sweeper struct {
	// queued has the messages that should have been on the queue at the last sweep.
	queued map[string]bool
}

// sweep frees the jobs of lost workers, those that a worker has had for too long, and those that Redis has lost.
func (s *Scheduler) sweep(ctx context.Context, runs []model.Run, processes []model.Process) error {
	now, err := s.db.Now(ctx)
	if err != nil {
		return err
	}
	if s.contact.noteClock(now) {
		s.log.Warn("the database's clock has jumped; waiting for the workers to report")
	}
	works := s.pingQueue(ctx)
	if s.contact.steady() {
		err = s.sweepWorkers(ctx, runs, processes)
	} else {
		s.watch.claims = nil // a worker that cannot store its answer is not stuck
	}
	if err != nil || !works {
		return cmp.Or(err, ctx.Err())
	}
	return s.sweepQueue(ctx, runs)
}

func (s *Scheduler) sweepWorkers(ctx context.Context, runs []model.Run, processes []model.Process) error {
	orphans, err := s.db.FreeOrphans(ctx)
	if err != nil {
		return err
	}
	s.noteLost(orphans, "worker")
	overdue, err := s.db.FreeOverdue(ctx, rules.OverdueGrace)
	if err != nil {
		return err
	}
	s.noteLost(overdue, "loan")
	if err := s.db.ForgetLost(ctx, forgetLostAfter); err != nil {
		return err
	}
	return s.watchWorkers(ctx, runs, processes)
}

func (s *Scheduler) pingQueue(ctx context.Context) (works bool) {
	err := s.queue.Ping(ctx)
	if ctx.Err() == nil {
		s.note(&s.queueErr, "Redis", err)
	}
	return err == nil
}

// sweepQueue looks in Redis for the jobs that have stayed queued since the last sweep.
func (s *Scheduler) sweepQueue(ctx context.Context, runs []model.Run) error {
	jobs, err := s.db.QueuedJobs(ctx)
	if err != nil {
		return err
	}
	byID := make(map[int64]model.Run, len(runs))
	for _, run := range runs {
		byID[run.ID] = run
	}
	queued := make(map[string]bool, len(jobs))
	suspects := map[string]model.Job{}
	for _, job := range jobs {
		if run, ok := byID[job.RunID]; ok {
			id := messageFor(run, job).ID()
			if queued[id] = true; s.sweeper.queued[id] {
				suspects[id] = job
			}
		}
	}
	s.sweeper.queued = queued
	if len(suspects) == 0 {
		return nil
	}
	pending, err := s.queue.Pending()
	if s.note(&s.queueErr, "Redis", err); s.redisIsAway() {
		return nil
	}
	for _, id := range pending {
		delete(suspects, id)
	}
	// One that a worker is claiming this instant is sent again for nothing, and the copy is skipped.
	lost, err := s.db.FreeUnqueued(ctx, slices.Collect(maps.Values(suspects)))
	s.noteLost(lost, "message")
	return err
}

func (s *Scheduler) noteLost(jobs int64, what string) {
	if jobs == 0 {
		return
	}
	s.log.Warn("sending tasks again after a lost "+what, "tasks", jobs)
	if s.config.OnLost != nil {
		s.config.OnLost(jobs)
	}
}

func messageFor(run model.Run, job model.Job) queue.Message {
	return queue.Message{
		Run: run.UID, Fingerprint: run.Fingerprint, PlanVersion: run.Spec.Version,
		Task: job.Task, Round: job.Round, Attempt: job.Attempt, Urgent: job.Lost,
	}
}
