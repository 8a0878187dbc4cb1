package search

import (
	"cmp"
	"context"
	"math/big"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/cputime"
)

// Count answers a problem on every core, by the method that suits it and with the fastest
// kernel. It stores nothing, so an interrupted count is lost.
func Count(ctx context.Context, problem Problem) (*big.Int, error) {
	return CountWithProgress(ctx, problem, nil)
}

// Progress says how far a count has come. Its tasks are of about the same size.
type Progress struct {
	TasksDone, Tasks int64
}

// CountWithProgress is Count, and calls progress at the start and after each task.
// The calls never overlap, and the count waits for them. Progress may be nil.
func CountWithProgress(ctx context.Context, problem Problem, progress func(Progress)) (*big.Int, error) {
	plan, err := NewPlan(Spec{Problem: problem, Method: AutoMethod})
	if err != nil {
		return nil, err
	}
	solvers := make([]*Solver, min(int64(runtime.GOMAXPROCS(0)), plan.Tasks()))
	for i := range solvers {
		if solvers[i], err = NewSolver(Auto); err != nil {
			return nil, err
		}
	}
	total, _, err := plan.solve(ctx, solvers, progress)
	return total, err
}

func count(ctx context.Context, spec Spec, solvers []*Solver) (*big.Int, error) {
	plan, err := NewPlan(spec)
	if err != nil {
		return nil, err
	}
	total, _, err := plan.solve(ctx, solvers, nil)
	return total, err
}

// solve does every task, on a thread for each solver, and also returns their CPU time.
func (p *Plan) solve(ctx context.Context, solvers []*Solver, progress func(Progress)) (*big.Int, time.Duration, error) {
	if progress == nil {
		progress = func(Progress) {}
	}
	sofar := Progress{Tasks: p.Tasks()}
	progress(sofar)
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
			start, onCards := cputime.Thread(), solver.CardTime()
			for task := taken.Add(1) - 1; task < p.Tasks(); task = taken.Add(1) - 1 {
				subtotal, err := solver.Solve(ctx, p, task)
				if err != nil {
					return err
				}
				sum := sums[p.PartOf(task)]
				sumLock.Lock()
				sum.Add(sum, subtotal)
				sofar.TasksDone++
				progress(sofar)
				sumLock.Unlock()
			}
			cpu.Add(int64(cmp.Or(solver.CardTime()-onCards, cputime.Thread()-start)))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	total, err := p.Total(sums)
	return total, time.Duration(cpu.Load()), err
}
