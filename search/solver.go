package search

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/prefix"
)

// Kernels lists the kernels that this processor and build can run, fastest first.
func Kernels() []Kernel {
	if name := parity.VectorKernel(); name != "" {
		return []Kernel{Kernel(name), Go}
	}
	return []Kernel{Go}
}

// Solver computes subtotals. It keeps its working memory between tasks, so use
// one for each goroutine.
type Solver struct {
	kernel Kernel
	parity *parity.Solver
}

// NewSolver makes a solver, or says that the processor lacks the kernel.
func NewSolver(kernel Kernel) (*Solver, error) {
	available := Kernels()
	if kernel == Auto || kernel == "" {
		kernel = available[0]
	}
	if !slices.Contains(available, kernel) {
		return nil, fmt.Errorf("this processor or build cannot run the %s kernel; its fastest is %s", kernel, available[0])
	}
	return &Solver{kernel: kernel, parity: parity.NewSolver(kernel != Go)}, nil
}

// Solve computes a task's subtotal. It gives up soon after ctx ends.
func (s *Solver) Solve(ctx context.Context, plan *Plan, task int64) (*big.Int, error) {
	if err := plan.check(task); err != nil {
		return nil, err
	}
	index, chunk := plan.locate(task)
	if split, ok := plan.parts[index].split.(*parity.Split); ok {
		return s.parity.Count(ctx, split, chunk)
	}
	return plan.parts[index].split.(*prefix.Split).Count(ctx, chunk)
}

// Kernel is the kernel that Solve uses for a task. Only the parity method has
// vector kernels.
func (s *Solver) Kernel(plan *Plan, task int64) Kernel {
	if plan.check(task) == nil {
		if _, ok := plan.parts[plan.PartOf(task)].split.(*prefix.Split); ok {
			return Go
		}
	}
	return s.kernel
}

// SelfCheck counts a few small boards and compares with the published values, to
// catch a broken build or processor before it is given real work.
func (s *Solver) SelfCheck(ctx context.Context) error {
	for _, spec := range []Spec{
		{Problem: Problem{N: 12, Kind: Distinct}},
		{Problem: Problem{N: 13}},
		{Problem: Problem{N: 9}, Method: Prefix},
	} {
		got, err := count(ctx, spec, []*Solver{s})
		if err != nil {
			return fmt.Errorf("self-check: %w", err)
		}
		if want, _ := Published(spec.Problem); got.Cmp(want) != 0 {
			return fmt.Errorf("self-check: the %s kernel counts %s for %s, not %s", s.kernel, got, spec.Problem, want)
		}
	}
	return nil
}
