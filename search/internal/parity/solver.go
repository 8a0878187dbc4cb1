package parity

import (
	"context"
	"math/big"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// kernel counts the weighted solutions of a tile. Once stop is closed it may
// return early, with a meaningless number.
type kernel interface {
	count(t tile, stop stopper) uint128
}

type stopper <-chan struct{}

func (s stopper) stopped() bool {
	select {
	case <-s:
		return true
	default:
		return false
	}
}

// VectorKernel names the vector kernel that this processor runs, if any.
func VectorKernel() string { return simd.Name() }

// Solver counts chunks, and keeps its working memory between them.
type Solver struct{ kernel kernel }

// NewSolver makes a solver on the vector kernel or on the plain one.
func NewSolver(vector bool) *Solver {
	if vector {
		return &Solver{newVectorKernel(usualBudget)}
	}
	return &Solver{new(plainKernel)}
}

// Count is the number of solutions that a chunk stands for.
func (s *Solver) Count(ctx context.Context, split *Split, chunk int64) (*big.Int, error) {
	var total uint128
	for number := chunk; number < split.tiles && ctx.Err() == nil; number += split.chunks {
		total = total.plus(s.kernel.count(split.tile(number), ctx.Done()))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return total.big(), nil
}
