package work

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/search"
)

const (
	// A stopping worker has this long to save its subtotals.
	saveLimit = 2 * time.Second
	// LeaveLimit is how long it then has to hand back its tasks.
	LeaveLimit = time.Second
)

// shift is one stretch of a worker's life, from joining a Source to leaving it.
type shift struct {
	*Worker
	source Source
	// abort ends the shift with an error.
	abort    context.CancelCauseFunc
	finished chan Result
	solved   atomic.Int64
}

// Work does a Source's jobs until it has no more, or fails, or ctx ends. Then it saves
// what is finished and hands back the rest, within about three seconds.
func (w *Worker) Work(ctx context.Context, source Source) error {
	if err := source.Beat(ctx, Pulse{}); err != nil {
		return err
	}
	working, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &shift{Worker: w, source: source, abort: abort, finished: make(chan Result, reportBatch+w.Threads)}

	// Finished subtotals are saved even after an interrupt.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	context.AfterFunc(working, func() { time.AfterFunc(saveLimit, stopBackground) })
	var beating, reporting, threads sync.WaitGroup
	var reportErr error
	beating.Go(func() { s.beat(background) })
	reporting.Go(func() { reportErr = s.report(background) })
	for i := range w.threads {
		threads.Go(func() {
			if err := s.loop(working, i); !errors.Is(err, ErrNoMoreWork) {
				abort(err)
			}
		})
	}
	threads.Wait()
	err := context.Cause(working)
	close(s.finished)
	reporting.Wait()
	stopBackground()
	beating.Wait()

	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), LeaveLimit)
	defer cancel()
	if leaveErr := source.Leave(leaving); leaveErr != nil {
		w.Log.Warn("could not hand back tasks; they go out again once the heartbeat is missed", "error", leaveErr)
	}
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		err = ctx.Err()
	}
	return cmp.Or(err, reportErr)
}

func (s *shift) loop(ctx context.Context, thread int) error {
	for ctx.Err() == nil {
		job, err := s.source.Take(ctx, thread)
		if err != nil {
			return err
		}
		answer, err := s.solve(s.threads[thread], job)
		switch {
		case err == nil:
			// The thread need not wait for the disk.
			s.solved.Add(1)
			s.finished <- Result{job, answer}
		case ctx.Err() != nil || errors.Is(err, search.ErrSelfCheck):
			return err
		case job.Wanted.Err() != nil:
			err = s.source.HandBack(ctx, job, nil)
		default:
			s.Log.Error("a task failed", "run", job.Run.ID, "task", job.Task, "error", err)
			err = s.source.HandBack(ctx, job, err)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
