// Package local joins a worker and the coordinator, to count or verify a run in this process.
package local

import (
	"context"
	"fmt"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

const lastSettleLimit = 500 * time.Millisecond

// Count computes a running local run until it is done, fails, or is stopped by
// another process, and returns it in that state. A few times a second it calls
// progress, if that is not nil. After an error the run is as it was last seen.
//
// Whoever starts a count on a distrusted host has chosen to use it. If the host
// is distrusted later, the count ends with model.ErrDistrusted.
func Count(ctx context.Context, db *store.DB, w *worker.Worker, run model.Run, progress func(coordinator.Standing)) (coordinator.Standing, error) {
	c := &count{db: db, host: w.Host, last: coordinator.Standing{Run: run}, progress: progress}
	var err error
	if c.chosen, err = coordinator.FinishDistrust(ctx, db, w.Host); err != nil {
		return c.last, err
	}
	jobs, err := source.Local(db, w, run, c.settle)
	if err != nil {
		return c.last, err
	}
	if err = w.Work(ctx, jobs); err != nil && ctx.Err() != nil {
		// The last subtotals are safe in the inbox either way; this only lets reports count them.
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSettleLimit)
		defer cancel()
		_, _ = c.settle(last)
	}
	if c.barred {
		// The subtotals that were finished since then must go as well.
		if _, err := coordinator.Distrust(context.WithoutCancel(ctx), db, w.Host, nil); err != nil {
			return c.last, err
		}
		return c.last, fmt.Errorf("run %d stopped, and the subtotals made here are withdrawn: %w", run.ID, model.ErrDistrusted)
	}
	return c.last, err
}

type count struct {
	db             *store.DB
	host           string
	chosen, barred bool
	last           coordinator.Standing
	progress       func(coordinator.Standing)
}

func (c *count) settle(ctx context.Context) (model.Run, error) {
	if !c.chosen && !c.barred {
		var err error
		if c.barred, err = coordinator.IsDistrusted(ctx, c.db, c.host); err != nil {
			return c.last.Run, err
		}
	}
	if c.barred {
		return c.last.Run, model.ErrDistrusted
	}
	if _, err := coordinator.Settle(ctx, c.db, c.last.RunKey); err != nil {
		return c.last.Run, err
	}
	standing, err := coordinator.Look(ctx, c.db, c.last.RunKey)
	if err != nil {
		return c.last.Run, err
	}
	if c.last = standing; c.progress != nil {
		c.progress(standing)
	}
	return standing.Run, nil
}
