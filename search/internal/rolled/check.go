package rolled

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
	"github.com/nqueens/nqueens/search/internal/subsets"
)

// knownPieces has the count of knownPiece for each n. Package parity made them, from one cut at
// a time, and they only ever check an answer.
var knownPieces = [MaxN + 1]uint64{
	14: 652, 16: 900, 18: 10264, 20: 57756, 22: 228320, 24: 1438336, 26: 5752048, 28: 217953008, 30: 1835277168, 32: 10871740284,
}

const smallestKnown = 14

// knownPiece is a few balanced states. Its nodes and lists are as large as those of real work, but few
// column sets lead to its Co.
func knownPiece(n int) piece {
	const band = 4
	r := newRing(n)
	some := func(count int) (sets []half) {
		all := slices.Collect(tile.SetsOfSize(n/2, n/4, 0))
		for i := range count {
			sets = append(sets, half(all[(2*i+1)*len(all)/(2*count+1)]))
		}
		return sets
	}
	evenCols := r.key(some(1)[0])
	first := r.cuts(evenCols, tile.Even).first
	return piece{r, evenCols, some(5), []half{r.least[some(2)[1]]}, some(3), span{first, first + band}}
}

// Check has each card, or a vector kernel, count a known piece of the board's size, since small boards never reach
// the code for wide nodes and long lists. The plain kernel runs the same code on every board.
func (s *Split) Check(ctx context.Context, on *method.Thread) (err error) {
	n := max(s.n, smallestKnown)
	switch {
	case on.Cards != nil:
		err = on.Cards.PassOnce(fmt.Sprint("a rolled piece of n=", n), func(card *gpu.Kernel) error {
			got, err := countOnCard(ctx, knownPiece(n), card, card.TableRoom())
			return cmp.Or(err, compareKnown(n, card.String(), got))
		})
	case on.Vectors != nil:
		on.Vectors.Roll(n, ctx.Done(), func(roller *vector.Roller) {
			err = roller.PassOnce(func() error {
				got := countBySweeps(knownPiece(n), roller, roller.Room(), ctx.Done())
				return cmp.Or(ctx.Err(), compareKnown(n, "it", got))
			})
		})
	}
	return err
}

func compareKnown(n int, counter string, got tile.Uint128) error {
	if got == (tile.Uint128{Low: knownPieces[n]}) {
		return nil
	}
	return fmt.Errorf("%w: %s counts %v for a known piece of the rolled board of n=%d, not %d", tile.ErrSelfCheck, counter, got.Big(), n, knownPieces[n])
}

// CheckWeights confirms that the weights of all the cuts that are counted add up to the number of an ordinary board's states.
func (s *Split) CheckWeights(ctx context.Context) error {
	var weight, states uint64
	for size := range s.n/2 + 1 {
		sets := uint64(subsets.Count(s.n/2, size))
		states += sets * sets * sets * sets
	}
	for _, strip := range s.strips {
		if err := ctx.Err(); err != nil {
			return err
		}
		p := s.whole(strip)
		for _, p.band = range strip.bands {
			weight += p.weight()
		}
	}
	if weight != states {
		return fmt.Errorf("%w: the weights for the rolled board of n=%d add up to %d, but there are %d states", tile.ErrSelfCheck, s.n, weight, states)
	}
	return nil
}

// weight is the sum over a piece's states and cuts. An Re bears on a weight only by whether it ties,
// so one of each kind stands for the rest.
func (p piece) weight() uint64 {
	type alike struct {
		example half
		sets    uint64
	}
	var tying, others alike
	for _, evenRows := range p.evenRows {
		group := &others
		if p.ties(evenRows) {
			group = &tying
		}
		*group = alike{evenRows, group.sets + 1}
	}
	var rows, cols uint64
	for _, oddRows := range p.oddRows {
		units := tying.sets*p.unitWeight(tying.example, oddRows) + others.sets*p.unitWeight(others.example, oddRows)
		rows += units * uint64(p.cuts(oddRows, tile.Odd).size())
	}
	for _, oddCols := range p.oddCols {
		cols += p.colWeight(oddCols) * uint64(p.band.size())
	}
	return rows * cols
}
