package parity

import (
	"context"
	"math/big"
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

// Solver counts chunks, and keeps its working memory between them.
type Solver struct {
	kernel  kernel
	checked uint64 // a bit for each size of board
}

// NewSolver makes a solver on a kernel, which must be available.
func NewSolver(k Kernel) *Solver {
	if k.engines == nil {
		return &Solver{kernel: new(plainKernel)}
	}
	return &Solver{kernel: newVectorKernel(k.engines(), usualBudget)}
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
