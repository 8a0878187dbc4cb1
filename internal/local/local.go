// Package local joins a worker and the aggregator to count a run in this process.
package local

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const lastSettleLimit = 500 * time.Millisecond

// Count computes a running local run until it is done, fails, or is stopped by
// another process, and returns it in that state. A few times a second it calls
// progress, if that is not nil. After an error the run is as it was last seen.
//
// Whoever starts a count on a distrusted host has chosen to use it. If the host
// is distrusted later, the count ends with store.ErrDistrusted.
func Count(ctx context.Context, st *store.Store, w *worker.Worker, run store.Run, progress func(store.Run)) (store.Run, error) {
	chosen, err := IsDistrusted(ctx, st, w)
	if err != nil {
		return run, err
	}
	barred := false
	settle := func(ctx context.Context) (store.Run, error) {
		settled, err := aggregator.Settle(ctx, st, run.ID)
		if err != nil {
			return run, err
		}
		if settled.UID != run.UID {
			// The database was restored or replaced, and the ID is now another run's.
			return run, fmt.Errorf("%w: %d", store.ErrNoRun, run.ID)
		}
		run = settled
		if !chosen && !barred {
			if barred, err = IsDistrusted(ctx, st, w); err != nil {
				return run, err
			}
		}
		if barred {
			return run, store.ErrDistrusted
		}
		if progress != nil {
			progress(run)
		}
		return run, nil
	}
	err = w.Compute(ctx, run, settle)
	if err != nil && ctx.Err() != nil {
		// The last subtotals are safe in the inbox either way; this only lets reports count them.
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSettleLimit)
		defer cancel()
		_, _ = settle(last)
	}
	if barred {
		// The subtotals that were finished since then must go as well.
		if _, err := aggregator.Distrust(context.WithoutCancel(ctx), st, w.Host()); err != nil {
			return run, err
		}
		return run, fmt.Errorf("run %d stopped, and the subtotals made here are withdrawn: %w", run.ID, store.ErrDistrusted)
	}
	return run, err
}

// IsDistrusted reports whether a worker's host is.
func IsDistrusted(ctx context.Context, st *store.Store, w *worker.Worker) (bool, error) {
	hosts, err := st.Distrusted(ctx)
	return slices.Contains(hosts, w.Host()), err
}
