package worker

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// drain has the threads take no more jobs. Only the first reason counts.
func (s *shift) drain(reason error) {
	if s.draining.CompareAndSwap(false, true) {
		s.Log.Info("finishing the tasks under way, and then leaving", "reason", reason)
		s.stopTaking()
	}
}

// keepTime drains the worker when its time is up, or it has been idle for too long.
func (s *shift) keepTime(ctx context.Context) {
	if s.For > 0 {
		defer time.AfterFunc(s.For, func() { s.drain(fmt.Errorf("it has worked for %v", s.For)) }).Stop()
	}
	for s.IdleLimit > 0 && Sleep(ctx, s.IdleLimit-s.activity.idleFor()) {
		if s.activity.idleFor() >= s.IdleLimit {
			s.drain(fmt.Errorf("it has had no task for %v", s.IdleLimit))
			break
		}
	}
	<-ctx.Done()
}

// activity knows since when no thread has had a job.
type activity struct {
	mu      sync.Mutex
	busy    int
	changed time.Time
}

func (a *activity) add(threads int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.busy, a.changed = a.busy+threads, time.Now()
}

func (a *activity) idleFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.busy > 0 {
		return 0
	}
	return time.Since(a.changed)
}
