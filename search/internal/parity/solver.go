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
	kernel, folded         kernel
	checked, checkedFolded uint64 // a bit for each size of board
}

// NewSolver makes a solver on a kernel, which must be available.
func NewSolver(k Kernel) *Solver {
	if k.engines == nil {
		return &Solver{kernel: new(plainKernel), folded: new(plainFoldedKernel)}
	}
	vector := newVectorKernel(k.engines(), usualBudget)
	return &Solver{kernel: vector, folded: newFoldedKernel(vector.workspace, k.foldedSweep())}
}

// Count is the number of solutions that a chunk stands for.
func (s *Solver) Count(ctx context.Context, split *Split, chunk int64) (*big.Int, error) {
	return countTiles(ctx, s.kernel, split, chunk, split.chunks, split.tiles)
}

// CountFolded is Count for half-turn solutions.
func (s *Solver) CountFolded(ctx context.Context, split *FoldedSplit, chunk int64) (*big.Int, error) {
	return countTiles(ctx, s.folded, split, chunk, split.chunks, split.tiles)
}

func countTiles(ctx context.Context, k kernel, tiles tiling, first, step, end int64) (*big.Int, error) {
	var total uint128
	for number := first; number < end && ctx.Err() == nil; number += step {
		total = total.plus(k.count(tiles.tile(number), ctx.Done()))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return total.big(), nil
}
