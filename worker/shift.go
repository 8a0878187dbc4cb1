package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const (
	// A stopping worker has this long to save its subtotals, and then to hand back its tasks.
	saveLimit  = 2 * time.Second
	leaveLimit = time.Second
)

// shift is one stretch of a worker's life, from joining the database to leaving it.
type shift struct {
	*Worker
	self    store.Process
	started time.Time
	// abort ends the shift with an error.
	abort context.CancelCauseFunc

	finished chan finishedTask
	solved   atomic.Int64
	// saved is signalled after answers are committed.
	saved chan struct{}

	mu sync.Mutex
	// held has each job from its claim until its answer is committed.
	held map[jobKey]context.CancelFunc
}

type jobKey struct {
	run         string
	task, round int64
}

// work calls body with the heartbeat and the recorder running. body must not
// return while it has tasks under way.
func (w *Worker) work(ctx context.Context, role store.Role, runID int64, body func(context.Context, *shift) error) error {
	self := store.NewProcess(role)
	self.Run = runID
	self.Host, self.Kernel, self.Threads = w.config.Host, w.kernel, w.config.Threads
	if err := w.store.Heartbeat(ctx, self, w.config.Heartbeat); err != nil {
		return err
	}
	bodyCtx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &shift{
		Worker: w, self: self, started: time.Now(), abort: abort, held: map[jobKey]context.CancelFunc{},
		finished: make(chan finishedTask, recordBatch+w.config.Threads), saved: make(chan struct{}, 1),
	}

	// Finished subtotals are saved even after an interrupt.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	context.AfterFunc(bodyCtx, func() { time.AfterFunc(saveLimit, stopBackground) })
	var beating, recording sync.WaitGroup
	var recordErr error
	beating.Go(func() { s.beat(background) })
	recording.Go(func() { recordErr = s.record(background) })

	err := body(bodyCtx, s)
	if cause := context.Cause(bodyCtx); err != nil && cause != nil {
		err = cause
	}
	close(s.finished)
	recording.Wait()
	stopBackground()
	beating.Wait()

	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveLimit)
	defer cancel()
	if leaveErr := w.store.Leave(leaving, self.ID); leaveErr != nil {
		w.log.Warn("could not hand back tasks; they go out again once the heartbeat is missed", "error", leaveErr)
	}
	return cmp.Or(err, recordErr)
}

// hold notes that a job is in hand, unless it already is. The context ends if the job is no longer wanted.
func (s *shift) hold(ctx context.Context, key jobKey) (context.Context, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, already := s.held[key]; already {
		return nil, false
	}
	ctx, s.held[key] = context.WithCancel(ctx)
	return ctx, true
}

func (s *shift) release(key jobKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel, ok := s.held[key]; ok {
		cancel()
		delete(s.held, key)
	}
}

func (s *shift) holds(key jobKey) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[key] != nil
}

func (s *shift) holding() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.held)
}

// perform counts a claimed job, which is held with jobCtx, and sees to it that it is released.
func (s *shift) perform(ctx, jobCtx context.Context, run store.Run, plan *search.Plan, job store.Job) {
	key := jobKey{run.UID, job.Task, job.Round}
	kernel := s.kernel
	if job.Reason == store.Dispute {
		// The plainest code has the casting vote.
		kernel = search.Go
	}
	answer, err := s.solve(jobCtx, plan, job.Task, kernel)
	if err == nil {
		answer.Round = job.Round
		s.submit(finishedTask{run, answer})
		return
	}
	abandoned := jobCtx.Err() != nil
	// Released first, or the job could come back to this worker and be taken for a duplicate.
	s.release(key)
	if ctx.Err() != nil {
		return
	}
	if !abandoned {
		s.log.Error("a task failed", "run", run.ID, "task", job.Task, "error", err)
	}
	err = s.persist(ctx, func(ctx context.Context) error {
		if abandoned {
			return s.store.HandBack(ctx, job, s.self.ID)
		}
		return s.store.Fail(ctx, job, s.self, err)
	})
	if err != nil && !errors.Is(err, store.ErrNoRun) {
		s.abort(err)
	}
}

// sleep reports whether it slept the whole time.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
