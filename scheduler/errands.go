package scheduler

import (
	"context"
	"sync"
	"time"
)

const (
	// errandPatience is how long a pass waits for an errand before it goes on with the other runs.
	errandPatience = time.Second
	// errandLimit is long because summing a large run takes a while. Each statement has a limit of its own.
	errandLimit = time.Hour

	// allRuns is the ID of the errand that is about no one run.
	allRuns = 0
)

// errands are steps that may take minutes, as a large run's final sum does. There is at most one for each run.
type errands struct {
	ctx      context.Context
	working  sync.WaitGroup
	underWay map[int64]chan error
}

func (e *errands) pending(run int64) bool { return e.underWay[run] != nil }

// try takes a step, unless the run's last one is still under way. It reports whether the step has ended.
// The result of one that outlasts the call is that of the first call after its end.
func (e *errands) try(run int64, step func(context.Context) error) (ended bool, err error) {
	if last := e.underWay[run]; last != nil {
		if len(last) == 0 {
			return false, nil
		}
		delete(e.underWay, run)
		return true, <-last
	}
	result := make(chan error, 1)
	e.working.Go(func() {
		ctx, cancel := context.WithTimeout(e.ctx, errandLimit)
		defer cancel()
		result <- step(ctx)
	})
	select {
	case err := <-result:
		return true, err
	case <-time.After(errandPatience):
		e.underWay[run] = result
		return false, nil
	}
}
