package worker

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
	// One that has drained is in no such hurry.
	drainedLeaveLimit = 30 * time.Second
)

// shift is one stretch of a worker's life, from joining a Source to leaving it.
type shift struct {
	*Worker
	source Source
	// abort ends the shift with an error.
	abort    context.CancelCauseFunc
	finished chan Result
	solved   atomic.Int64

	stopTaking context.CancelFunc
	draining   atomic.Bool
	activity   activity
}

// Work does a Source's jobs until it has no more, or fails, or the worker drains, or ctx ends. Then it saves
// what is finished and hands back the rest, within about three seconds.
func (w *Worker) Work(ctx context.Context, source Source) error {
	if err := source.Beat(ctx, Pulse{}); err != nil && !errors.Is(err, ErrDrain) { // the next beat says so again
		return err
	}
	working, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	taking, stopTaking := context.WithCancel(working)
	defer stopTaking()
	s := &shift{Worker: w, source: source, abort: abort, stopTaking: stopTaking, finished: make(chan Result, reportBatch+w.Threads)}
	s.activity.add(0)
	go s.keepTime(taking)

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
			if err := s.loop(working, taking, i); !errors.Is(err, ErrNoMoreWork) {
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

	parent, limit := context.WithoutCancel(ctx), LeaveLimit
	if s.draining.Load() && err == nil && ctx.Err() == nil {
		parent, limit = ctx, drainedLeaveLimit
	}
	leaving, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	if leaveErr := source.Leave(leaving); leaveErr != nil {
		w.Log.Warn("could not hand back tasks; they go out again once the heartbeat is missed", "error", leaveErr)
	}
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		err = ctx.Err()
	}
	return cmp.Or(err, reportErr)
}

func (s *shift) loop(ctx, taking context.Context, thread int) error {
	for taking.Err() == nil {
		job, err := s.source.Take(taking, thread)
		if err == nil {
			err = s.do(ctx, thread, job)
		} else if taking.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), ErrNoMoreWork)
}

func (s *shift) do(ctx context.Context, thread int, job Assignment) error {
	s.activity.add(+1)
	defer s.activity.add(-1)
	solving, stop := context.WithCancel(job.Wanted)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	answer, err := s.solve(solving, s.threads[thread], job)
	switch {
	case err == nil:
		// The thread need not wait for the disk.
		s.solved.Add(1)
		s.finished <- Result{job, answer}
		return nil
	case ctx.Err() != nil || errors.Is(err, search.ErrSelfCheck):
		return err
	case job.Wanted.Err() != nil:
		return s.source.HandBack(ctx, job, nil)
	}
	s.Log.Error("a task failed", "run", job.Run.ID, "task", job.Task, "error", err)
	return s.source.HandBack(ctx, job, err)
}
