package search

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/prefix"
	"github.com/nqueens/nqueens/search/internal/tight"
)

// Kernels lists the kernels that this processor and build can run, fastest first.
func Kernels() (available []Kernel) {
	for _, k := range parity.Kernels {
		if k.Unavailable() == nil {
			available = append(available, Kernel(k.Name))
		}
	}
	return available
}

// AllKernels lists every kernel, whether or not it can run here.
func AllKernels() (all []Kernel) {
	for _, k := range parity.Kernels {
		all = append(all, Kernel(k.Name))
	}
	return all
}

// KernelsFor lists the kernels here that solve a task by different code, fastest first.
func KernelsFor(plan *Plan, task int64) []Kernel {
	if plan.plainSlowdown(task) > 0 {
		return []Kernel{Go, Plain}
	}
	return Kernels()
}

// plainSlowdown is about how much slower Plain is than Go, and 0 for a task that has vector kernels instead.
func (p *Plan) plainSlowdown(task int64) float64 {
	if p.check(task) != nil {
		return 0
	}
	switch p.parts[p.PartOf(task)].split.(type) {
	case *prefix.Split, *tight.Split:
		return 5
	case *pairing.Split:
		return 50
	}
	return 0
}

// RoughSlowdown is about how many times longer a task takes on one kernel than on another.
func RoughSlowdown(plan *Plan, task int64, on, than Kernel) float64 {
	cost := func(k Kernel) float64 {
		switch {
		case plan.plainSlowdown(task) > 0 && k == Plain:
			return plan.plainSlowdown(task)
		case plan.plainSlowdown(task) > 0:
			return 1
		case k == AVX512:
			return 0.5
		case k == Go || k == Plain:
			return 25
		}
		return 1
	}
	return cost(on) / cost(than)
}

// Solver computes subtotals. It keeps its working memory between tasks, so use
// one for each goroutine.
type Solver struct {
	kernel  Kernel
	parity  *parity.Solver
	pairing pairing.Counter
}

// NewSolver makes a solver, or says what the processor lacks for the kernel.
func NewSolver(kernel Kernel) (*Solver, error) {
	if kernel == Auto || kernel == "" {
		kernel = Kernels()[0]
	}
	reason := errors.New("there is none of that name")
	name := kernel
	if kernel == Plain {
		name = Go
	}
	if index := slices.Index(AllKernels(), name); index >= 0 {
		row := parity.Kernels[index]
		if reason = row.Unavailable(); reason == nil {
			solver := &Solver{kernel: kernel, parity: parity.NewSolver(row), pairing: new(pairing.Lists)}
			if kernel == Plain {
				solver.pairing = new(pairing.Plain)
			}
			return solver, nil
		}
	}
	return nil, fmt.Errorf("this machine cannot run the %s kernel: %w; its fastest is %s", kernel, reason, Kernels()[0])
}

// Solve computes a task's subtotal. It gives up soon after ctx ends.
func (s *Solver) Solve(ctx context.Context, plan *Plan, task int64) (*big.Int, error) {
	if err := plan.check(task); err != nil {
		return nil, err
	}
	if err := s.CheckFor(ctx, plan); err != nil {
		return nil, err
	}
	index, chunk := plan.locate(task)
	switch split := plan.parts[index].split.(type) {
	case *parity.Split:
		return s.parity.Count(ctx, split, chunk)
	case *parity.FoldedSplit:
		return s.parity.CountFolded(ctx, split, chunk)
	case *pairing.Split:
		return split.Count(ctx, s.pairing, chunk)
	}
	split := plan.parts[index].split.(backtracking)
	if s.kernel == Plain {
		return split.CountPlainly(ctx, chunk)
	}
	return split.Count(ctx, chunk)
}

// backtracking is a split with one fast search and one plain, and no working memory.
type backtracking interface {
	Count(ctx context.Context, chunk int64) (*big.Int, error)
	CountPlainly(ctx context.Context, chunk int64) (*big.Int, error)
}

// Kernel is the kernel that Solve uses for a task. Only tasks of tiles have
// vector kernels.
func (s *Solver) Kernel(plan *Plan, task int64) Kernel {
	if (plan.plainSlowdown(task) > 0) != (s.kernel == Plain) {
		return Go
	}
	return s.kernel
}

// ErrSelfCheck means that the build or the processor gave a wrong answer to a known question.
var ErrSelfCheck = parity.ErrSelfCheck

// CheckFor runs known answers through all the code that a plan's board will use. Solve does
// so too, before its first task of that size.
func (s *Solver) CheckFor(ctx context.Context, plan *Plan) error {
	for _, part := range plan.parts {
		var err error
		switch split := part.split.(type) {
		case *parity.Split:
			err = s.parity.Check(ctx, split)
		case *parity.FoldedSplit:
			err = s.parity.CheckFolded(ctx, split)
		}
		if err != nil {
			return fmt.Errorf("the %s kernel: %w", s.kernel, err)
		}
	}
	return nil
}

// SelfCheck counts a few small boards and compares with the published values, to
// catch a broken build or processor before it is given real work.
func (s *Solver) SelfCheck(ctx context.Context) error {
	for _, spec := range []Spec{
		{Problem: Problem{N: 12, Kind: Distinct}},
		{Problem: Problem{N: 13}},
		{Problem: Problem{N: 29, Kind: QuarterTurn}},
		{Problem: Problem{N: 9, Kind: Distinct}, Method: Prefix},
		{Problem: Problem{N: 8, Kind: Distinct}, Method: Tight},
	} {
		got, err := count(ctx, spec, []*Solver{s})
		if err != nil {
			return err
		}
		if want, _ := Published(spec.Problem); got.Cmp(want) != 0 {
			return fmt.Errorf("%w: the %s kernel counts %s for %s, not %s", ErrSelfCheck, s.kernel, got, spec.Problem, want)
		}
	}
	return nil
}
