// Package parity counts the queens on black and on white squares apart, and multiplies.
//
// Queens of different colours share no diagonal, so they can clash only in a row or a column. Call
// the lines that hold the black queens a state: the even columns Ce, the even rows Re, the odd rows
// Ro and the odd columns Co. White has the other lines, and
//
//	Q(n) = sum over states of weight(state) * black(state) * white(state)
//
// where black and white count one colour's placements, and a state's weight is the number of its
// turns and reflections that it stands for. One search of a colour gives its counts for every Co, so
// (Ce, Re, Ro) is a unit of work. Units with a Ce in common share most of their search, and make a tile.
// Half-turn solutions have the same formula, on the board folded about its centre.
//
// The time grows about 5.7 times with each step of n, and a thread takes some hundreds of megabytes.
// docs/spec/method.md has the proofs. The packages below, in the order to read them:
//
//	plain   the formula as it is written, for one tile; start here
//	tile    states, weights and tiles: all that a plan version fixes
//	grid    one colour's search, laid out so that a tile's units share it
//	vector  that search on the processor's vectors
//	gpu     that search on cards
package parity

import (
	"cmp"
	"context"
	"math/big"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Split is a count by the parity method, cut into chunks of tiles.
type Split struct{ *tile.Split }

// NewSplit cuts a board's count into at most the wanted number of chunks. open[r] is the set of
// columns where row r may hold a queen. A second pass reaches the same total from different units.
func NewSplit(open []uint32, secondPass bool, wanted int64) Split {
	return Split{tile.NewSplit(open, secondPass, wanted)}
}

// NewHalfTurnSplit is NewSplit for the half-turn solutions of an empty board, with n from 2 to MaxHalfTurnN.
func NewHalfTurnSplit(n int, secondPass bool, wanted int64) Split {
	return Split{tile.NewFoldedSplit(n, secondPass, wanted)}
}

// MaxHalfTurnN is the largest board whose half-turn solutions can be counted.
const MaxHalfTurnN = tile.MaxFoldedN

// Count sums the formula over the states of a chunk's tiles.
func (s Split) Count(ctx context.Context, on *method.Thread, chunk int64) (*big.Int, error) {
	var total tile.Uint128
	err := s.withKernel(ctx, on, func(count kernel) error {
		for t := range s.TilesOf(chunk) {
			solutions, err := count(ctx, t)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			total = total.Plus(solutions)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return total.Big(), nil
}

// A kernel sums the formula over the states of one tile. Its sum means nothing once ctx has ended.
type kernel func(ctx context.Context, t tile.Tile) (tile.Uint128, error)

// withKernel keeps one kernel for all the work, so that one card counts all of a chunk.
func (s Split) withKernel(ctx context.Context, on *method.Thread, work func(kernel) error) error {
	if s.usesCards(on) {
		return on.OnCard(ctx, func(card *gpu.Kernel) error { return work(card.Count) })
	}
	return work(func(ctx context.Context, t tile.Tile) (tile.Uint128, error) { return onProcessor(ctx, on, t), nil })
}

func (s Split) usesCards(on *method.Thread) bool { return on.Cards != nil && s.Needs().Cards }

func onProcessor(ctx context.Context, on *method.Thread, t tile.Tile) tile.Uint128 {
	if on.Vectors == nil {
		return plain.Count(t, ctx.Done())
	}
	return on.Vectors.Count(t, ctx.Done())
}
