package worker

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Recount counts the tasks of stored answers again and records the new answers
// beside them. Unless the worker was given a kernel, each recount uses another
// one than the stored answer did, if there is one. It calls report for each
// pair, one call at a time.
func (w *Worker) Recount(ctx context.Context, run store.Run, answers iter.Seq2[store.Answer, error], report func(stored, fresh store.Answer)) error {
	plan, err := w.store.Plan(run)
	if err != nil {
		return err
	}
	// A round of its own, below the one that imports use, makes each recount a new answer.
	round := -2 - rand.Int64N(math.MaxInt32)
	return w.work(ctx, store.RoleLocal, 0, func(ctx context.Context, s *shift) error {
		var reporting sync.Mutex
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(w.config.Threads)
		for stored, err := range answers {
			if err != nil || ctx.Err() != nil {
				group.Go(func() error { return cmp.Or(err, ctx.Err()) })
				break
			}
			group.Go(func() error {
				fresh, err := w.solve(ctx, plan, stored.Task, w.kernelToCheck(stored.Kernel))
				if err != nil {
					return fmt.Errorf("task %d: %w", stored.Task, err)
				}
				fresh.Round = round
				s.submit(finishedTask{run, fresh})
				reporting.Lock()
				defer reporting.Unlock()
				report(stored, fresh)
				return nil
			})
		}
		return group.Wait()
	})
}

func (w *Worker) kernelToCheck(used search.Kernel) search.Kernel {
	if w.config.Kernel == search.Auto && used == w.kernel {
		return search.OtherKernel(used)
	}
	return w.kernel
}
