package search

import (
	"context"
	"fmt"
	"math/big"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity"
)

// Solver computes subtotals. It keeps its working memory between tasks, so use
// one for each goroutine.
type Solver struct {
	cardModel string
	kernel    Kernel
	thread    method.Thread
}

// NewSolver makes a solver, or says what the machine lacks for the kernel. Those of the CUDA kernel share every card.
func NewSolver(kernel Kernel) (*Solver, error) {
	if kernel == Auto || kernel == "" {
		kernel = fastestKernel()
	}
	if err := kernel.Unavailable(); err != nil {
		return nil, err
	}
	if !kernel.OnCard() {
		return solverOn(kernel), nil
	}
	cards, err := everyCard()
	if err != nil {
		return nil, err
	}
	return cards.NewSolver(), nil
}

// solverOn takes a kernel that the processor runs.
func solverOn(kernel Kernel) *Solver {
	s := &Solver{kernel: kernel, thread: method.Thread{Plainly: kernel == Plain}}
	if row, _ := kernel.row(); row.vectors != nil {
		s.thread.Vectors = row.vectors.NewKernel()
	}
	return s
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
	return plan.parts[index].split.Count(ctx, &s.thread, chunk)
}

// Kernel is the kernel that Solve uses for a task.
func (s *Solver) Kernel(plan *Plan, task int64) Kernel { return s.kernel.For(plan, task) }

// ErrSelfCheck means that the build or the processor gave a wrong answer to a known question.
var ErrSelfCheck = parity.ErrSelfCheck

// CheckFor runs known answers through all the code that a plan's board will use. Solve does
// so too, before its first task of that size.
func (s *Solver) CheckFor(ctx context.Context, plan *Plan) error {
	for _, part := range plan.parts {
		if err := part.split.Check(ctx, &s.thread); err != nil {
			return fmt.Errorf("the %s kernel: %w", s.kernel, err)
		}
	}
	return nil
}

// SelfCheck counts a few small boards and compares with the published values, to
// catch a broken build or processor before it is given real work.
func (s *Solver) SelfCheck(ctx context.Context) error {
	if s.thread.Cards != nil {
		if err := s.thread.Cards.SelfCheck(ctx); err != nil {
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
