package worker

import (
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
)

const cachedRuns = 256

// Serve takes jobs from the queue until ctx ends, through any outage. Then it
// saves what is finished and hands back the rest, within about three seconds.
func (w *Worker) Serve(ctx context.Context, q *queue.Queue) error {
	// Only the parts of a run that never change are read from here.
	runs, err := lru.New[string, store.Run](cachedRuns)
	if err != nil {
		return err
	}
	return w.work(ctx, store.RoleWorker, 0, func(ctx context.Context, s *shift) error {
		w.log.Info("worker started", "host", s.self.Host, "threads", s.self.Threads, "kernel", s.self.Kernel, "build", s.self.Build)
		return q.Consume(ctx, w.config.Threads, w.log, func(ctx context.Context, message queue.Message) {
			run, known := runs.Get(message.Run)
			if !known {
				err := s.persist(ctx, func(ctx context.Context) (err error) {
					run, err = w.store.RunByUID(ctx, message.Run)
					return err
				})
				if errors.Is(err, store.ErrNoRun) {
					w.log.Warn("rejected a message for a run that was deleted, or is in another database", "run_uid", message.Run)
				}
				if err != nil {
					return
				}
				runs.Add(run.UID, run)
			}
			s.handle(ctx, run, message)
		})
	})
}

func (s *shift) handle(ctx context.Context, run store.Run, message queue.Message) {
	if err := fits(message, run); err != nil {
		s.log.Warn("rejected a message that does not fit its run", "run", run.ID, "error", err)
		return
	}
	plan, err := s.store.Plan(run)
	if err != nil {
		s.log.Warn("leaving a run alone: this build cannot make its plan", "error", err)
		return
	}
	key := jobKey{run.UID, message.Task, message.Round}
	jobCtx, fresh := s.hold(ctx, key)
	if !fresh {
		// A worker that was thought lost may be sent its own task again.
		s.log.Debug("skipped a task that is already in hand", "run", run.ID, "task", message.Task)
		return
	}
	var job store.Job
	var claimed bool
	err = s.persist(ctx, func(ctx context.Context) (err error) {
		job, claimed, err = s.store.Claim(ctx, run, message.Task, message.Round, s.self)
		return err
	})
	if err != nil || !claimed {
		s.release(key)
		return
	}
	s.perform(ctx, jobCtx, run, plan, job)
}

func fits(message queue.Message, run store.Run) error {
	if message.Fingerprint != run.Fingerprint {
		return fmt.Errorf("it is for plan %.40q, not %s", message.Fingerprint, run.Fingerprint)
	}
	if !run.Has(message.Task) {
		return fmt.Errorf("task %d is out of range", message.Task)
	}
	return nil
}
