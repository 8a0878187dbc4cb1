package search

import (
	"context"
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/cputime"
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
	total, _, err := plan.solve(ctx, solvers)
	return total, err
}

// solve does every task, on a thread for each solver, and also returns their CPU time.
func (p *Plan) solve(ctx context.Context, solvers []*Solver) (*big.Int, time.Duration, error) {
	sums := make([]*big.Int, len(p.parts))
	for i := range sums {
		sums[i] = new(big.Int)
	}
	var (
		taken, cpu atomic.Int64
		sumLock    sync.Mutex
	)
	group, ctx := errgroup.WithContext(ctx)
	for _, solver := range solvers {
		group.Go(func() error {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			start := cputime.Thread()
			for task := taken.Add(1) - 1; task < p.Tasks(); task = taken.Add(1) - 1 {
				subtotal, err := solver.Solve(ctx, p, task)
				if err != nil {
					return err
				}
				sum := sums[p.PartOf(task)]
				sumLock.Lock()
				sum.Add(sum, subtotal)
				sumLock.Unlock()
			}
			cpu.Add(int64(cputime.Thread() - start))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	total, err := p.Total(sums)
	return total, time.Duration(cpu.Load()), err
}
