// Package local joins a worker and the aggregator to count a run in this process.
package local

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const lastSettleLimit = 500 * time.Millisecond

// Count computes a running local run until it is done, fails, or is stopped by
// another process, and returns it in that state. A few times a second it calls
// progress, if that is not nil. After an error the run is as it was last seen.
func Count(ctx context.Context, st *store.Store, w *worker.Worker, run store.Run, progress func(store.Run)) (store.Run, error) {
	settle := func(ctx context.Context) (store.Run, error) {
		settled, err := aggregator.Settle(ctx, st, run.ID)
		if err == nil {
			run = settled
			if progress != nil {
				progress(run)
			}
		}
		return run, err
	}
	ended, err := w.Compute(ctx, run, settle)
	if err == nil {
		return ended, nil
	}
	if ctx.Err() != nil {
		// The last subtotals are safe in the inbox either way; this only lets reports count them.
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSettleLimit)
		defer cancel()
		_, _ = settle(last)
	}
	return run, err
}
