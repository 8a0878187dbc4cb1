// Package rolled counts the solutions of an empty board of even size by the parity method, but
// searches each shape of one colour once, wherever on the board it lies.
//
// Join the board's edges into a ring of rows and a ring of columns. A state (Ce, Re, Ro, Co) of the
// rings can be cut open at any row i and any column j, and each cut is a state of package parity:
//
//	Q(n) = sum over states, and cuts i and j, of weight(state) * black(state, i, j) * white(state, i, j)
//
// Moving a cut past a line takes that line to the other edge. Only the colour that owns it changes
// shape; the other slides, and keeps its count. So a colour with k queens has k² counts to find for
// the n² cuts, about a quarter.
//
// From n=28 on that takes under half of parity's time. A thread takes 400 MB, or up to 1 GB if it may.
// docs/spec/method.md has the proofs. The files, in the order to read them:
//
//	plain.go                     the formula as it is written; start here
//	ring.go, piece.go, tiling.go cuts, weights and tiles: all that the plan version fixes
//	stretch.go                   the cuts that one sweep serves
//	rows.go, columns.go          the order of a piece's sweeps, and where their counts meet
//	layout.go                    both, without the shapes that are too crowded
//	sweeps.go                    those sweeps, on the processor's vectors
//	card.go                      the same sweeps, on a card
package rolled

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// MaxN is the largest board, whose diagonals just fill a word.
const MaxN = 32

// Split is a count of the rolled board, cut into chunks. Chunk c holds the tiles whose number is c
// modulo the number of chunks.
type Split struct {
	*tiling
	chunks  int64
	counter countSampler
}

// NewSplit cuts the count for an even n into at most the wanted number of chunks. Smaller tiles share less
// work, so it shrinks them only to have enough chunks. A second pass reaches the same total from different states.
func NewSplit(n int, secondPass bool, enough, wanted int64) *Split {
	t := newTiling(n, secondPass, mostUnits(n), enough)
	return &Split{tiling: t, chunks: min(wanted, t.tiles), counter: newCountSampler(n)}
}

// Count sums the formula over a chunk's tiles.
func (s *Split) Count(ctx context.Context, on *method.Thread, chunk int64) (*big.Int, error) {
	var total tile.Uint128
	err := withKernel(ctx, on, func(count kernel) error {
		for number := chunk; number < s.tiles; number += s.chunks {
			solutions, err := count(s.tile(number))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			total = total.Plus(solutions)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return total.Big(), nil
}

// A kernel sums the formula over a piece.
type kernel func(piece) (tile.Uint128, error)

// withKernel keeps one kernel for all the work, so that one card counts all of a chunk. Its sums mean nothing once ctx has ended.
func withKernel(ctx context.Context, on *method.Thread, work func(kernel) error) error {
	if on.Cards == nil {
		return work(func(p piece) (tile.Uint128, error) { return count(p, on.Vectors, ctx.Done()), nil })
	}
	return on.OnCard(ctx, func(card *gpu.Kernel) error {
		return work(func(p piece) (tile.Uint128, error) { return countOnCard(ctx, p, card, card.TableRoom()) })
	})
}

// count means nothing once stop is closed.
func count(p piece, vectors *vector.Kernel, stop tile.Stopper) (total tile.Uint128) {
	if vectors == nil {
		return countPlainly(p, stop)
	}
	vectors.Roll(p.n, stop, func(roller *vector.Roller) { total = countBySweeps(p, roller, roller.Room(), stop) })
	return total
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Describe names a chunk's tiles.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("tiles %d modulo %d of the %d with %d units on the rolled board", chunk, s.chunks, s.tiles, s.units)
}

// Needs has its memory rounded up from measured peaks.
func (s *Split) Needs() method.Needs {
	switch {
	case s.n < 18:
		return method.Needs{Cards: true, Megabytes: 32}
	case s.n < 22:
		return method.Needs{Cards: true, Megabytes: 150}
	}
	return method.Needs{Cards: true, Megabytes: 400}
}
