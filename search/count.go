package search

import (
	"context"
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Count answers a problem on every core with the fastest kernel. It stores
// nothing, so an interrupted count is lost.
func Count(ctx context.Context, problem Problem) (*big.Int, error) {
	solvers := make([]*Solver, runtime.GOMAXPROCS(0))
	for i := range solvers {
		var err error
		if solvers[i], err = NewSolver(Auto); err != nil {
			return nil, err
		}
	}
	return count(ctx, Spec{Problem: problem}, solvers)
}

func count(ctx context.Context, spec Spec, solvers []*Solver) (*big.Int, error) {
	plan, err := NewPlan(spec)
	if err != nil {
		return nil, err
	}
	sums := make([]*big.Int, len(plan.parts))
	for i := range sums {
		sums[i] = new(big.Int)
	}
	var (
		taken   atomic.Int64
		sumLock sync.Mutex
	)
	group, ctx := errgroup.WithContext(ctx)
	for _, solver := range solvers {
		group.Go(func() error {
			for task := taken.Add(1) - 1; task < plan.Tasks(); task = taken.Add(1) - 1 {
				subtotal, err := solver.Solve(ctx, plan, task)
				if err != nil {
					return err
				}
				sum := sums[plan.PartOf(task)]
				sumLock.Lock()
				sum.Add(sum, subtotal)
				sumLock.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return plan.Total(sums)
}
