package worker

import (
	"context"
	"errors"
	"time"

	"github.com/nqueens/nqueens/store"
)

const (
	recordBatch = 1024
	// commitGap lets short tasks share a commit. A subtotal waits no longer than this.
	commitGap = 20 * time.Millisecond
)

type finishedTask struct {
	run    store.Run
	answer store.Answer
}

// submit passes an answer to the recorder, so that the thread need not wait for the disk.
func (s *shift) submit(task finishedTask) {
	task.answer.Host, task.answer.Build = s.self.Host, s.self.Build
	s.solved.Add(1)
	s.finished <- task
}

// record commits answers until there are no more. An error aborts the shift.
func (s *shift) record(ctx context.Context) error {
	var failure error
	var nextCommit time.Time
	for first := range s.finished {
		batch := s.gather(first, nextCommit)
		nextCommit = time.Now().Add(commitGap)
		if err := s.commit(ctx, batch); err != nil && failure == nil {
			failure = err
			s.abort(err)
		}
		for _, task := range batch {
			s.release(jobKey{task.run.UID, task.answer.Task, task.answer.Round})
		}
		signal(s.saved)
	}
	return failure
}

// gather collects answers until the deadline, and then those that are ready.
func (s *shift) gather(first finishedTask, deadline time.Time) []finishedTask {
	time.Sleep(time.Until(deadline))
	batch := []finishedTask{first}
	for len(s.finished) > 0 && len(batch) < recordBatch {
		batch = append(batch, <-s.finished)
	}
	return batch
}

func (s *shift) commit(ctx context.Context, batch []finishedTask) error {
	runs := map[string]store.Run{}
	answers := map[string][]store.Answer{}
	for _, task := range batch {
		runs[task.run.UID] = task.run
		answers[task.run.UID] = append(answers[task.run.UID], task.answer)
	}
	for uid, run := range runs {
		err := s.persist(ctx, func(ctx context.Context) error { return s.store.Record(ctx, run, answers[uid]...) })
		if errors.Is(err, store.ErrNoRun) && s.self.Role == store.RoleWorker {
			s.log.Warn("dropped subtotals of a run that was deleted", "run", run.ID)
		} else if err != nil {
			return err
		}
	}
	return nil
}
