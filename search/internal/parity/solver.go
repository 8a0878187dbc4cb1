package parity

import (
	"context"
	"math/big"
	"time"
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
	cards                  *Cards // if not nil, they count the whole board's tiles
	cardTime               time.Duration
}

// NewSolver makes a solver on a kernel, which must be one that the processor runs.
func NewSolver(k Kernel) *Solver {
	if k.engines == nil {
		return &Solver{kernel: new(plainKernel), folded: new(plainFoldedKernel)}
	}
	vector := newVectorKernel(k.engines(), usualBudget)
	return &Solver{kernel: vector, folded: newFoldedKernel(vector.workspace, k.foldedSweep())}
}

// UseCards has the solver count chunks of the whole board on cards.
func (s *Solver) UseCards(cards *Cards) { s.cards = cards }

// CardTime is how much of the cards' time the solver has used.
func (s *Solver) CardTime() time.Duration { return s.cardTime }

// Count is the number of solutions that a chunk stands for.
func (s *Solver) Count(ctx context.Context, split *Split, chunk int64) (total *big.Int, err error) {
	if s.cards == nil {
		return countTiles(ctx, counterOf(s.kernel), split, chunk, split.chunks, split.tiles)
	}
	err = s.onCard(ctx, func(k *cardKernel) error {
		total, err = countTiles(ctx, k.count, split, chunk, split.chunks, split.tiles)
		return err
	})
	return total, err
}

// CountFolded is Count for half-turn solutions.
func (s *Solver) CountFolded(ctx context.Context, split *FoldedSplit, chunk int64) (*big.Int, error) {
	return countTiles(ctx, counterOf(s.folded), split, chunk, split.chunks, split.tiles)
}

// counter is a kernel that can fail.
type counter func(context.Context, tile) (uint128, error)

func counterOf(k kernel) counter {
	return func(ctx context.Context, t tile) (uint128, error) { return k.count(t, ctx.Done()), nil }
}

func countTiles(ctx context.Context, count counter, tiles tiling, first, step, end int64) (*big.Int, error) {
	var total uint128
	for number := first; number < end && ctx.Err() == nil; number += step {
		sum, err := count(ctx, tiles.tile(number))
		if err != nil {
			return nil, err
		}
		total = total.plus(sum)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return total.big(), nil
}
