package search

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/search/internal/pairing"
	"github.com/nqueens/nqueens/search/internal/parity"
)

// Solver computes subtotals. It keeps its working memory between tasks, so use
// one for each goroutine.
type Solver struct {
	kernel  Kernel
	parity  *parity.Solver
	pairing pairing.Counter
	cards   *Cards // nil but for the CUDA kernel
}

// NewSolver makes a solver, or says what the machine lacks for the kernel. Those of the CUDA kernel share every card.
func NewSolver(kernel Kernel) (*Solver, error) {
	switch kernel {
	case Auto, "":
		return solverOn(fastestKernel()), nil
	case CUDA:
		cards, err := everyCard()
		if err != nil {
			return nil, err
		}
		return cards.NewSolver(), nil
	case Plain:
		solver := solverOn(parity.Kernels[slices.Index(AllKernels(), Go)])
		solver.kernel, solver.pairing = Plain, new(pairing.Plain)
		return solver, nil
	}
	index := slices.Index(AllKernels(), kernel)
	if index < 0 {
		return nil, cannotRun(kernel, errors.New("there is none of that name"))
	}
	if err := parity.Kernels[index].Unavailable(); err != nil {
		return nil, cannotRun(kernel, err)
	}
	return solverOn(parity.Kernels[index]), nil
}

func solverOn(row parity.Kernel) *Solver {
	return &Solver{kernel: Kernel(row.Name), parity: parity.NewSolver(row), pairing: new(pairing.Lists)}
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

// Kernel is the kernel that Solve uses for a task.
func (s *Solver) Kernel(plan *Plan, task int64) Kernel { return s.kernel.For(plan, task) }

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
	if s.cards != nil {
		if err := s.cards.shared.SelfCheck(ctx); err != nil {
			return err
		}
	}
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
