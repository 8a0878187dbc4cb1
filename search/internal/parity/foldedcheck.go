package parity

import (
	"context"
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// knownFoldedTiles is knownTiles for knownFoldedTile.
var knownFoldedTiles = [MaxFoldedN + 1]uint64{
	24: 204, 25: 21528, 26: 540, 27: 66744, 28: 1568, 29: 233280, 30: 6308, 31: 752512, 32: 17900,
	33: 1583528, 34: 46504, 35: 7070560, 36: 151860, 37: 26251240, 38: 602516, 39: 131711760, 40: 1104348,
	41: 461686832, 42: 11992104, 43: 1829736392, 44: 10809944, 45: 7500233328, 46: 255318844, 47: 39868767240, 48: 485971624,
}

const smallestKnownFoldedTile = 24

// knownFoldedTile is knownTile for a folded board. Its sets come in short runs, whose members share their search.
func knownFoldedTile(n int) tile {
	b := newFoldedBoard(n)
	some := func(parity, size int, runs, length int64) (sets []set) {
		lines := len(b.lines[parity])
		for run := range runs {
			for i := range length {
				sets = append(sets, set(subsets.At(lines, size, (2*run+1)*subsets.Count(lines, size)/(2*runs)+i)))
			}
		}
		return sets
	}
	evenSize := len(b.lines[even]) / 2
	oddSize := evenSize + n/2%2
	t := tile{board: b, rule: foldedRule{order{descending: true}, b}, evenCols: some(even, evenSize, 1, 1)[0], evenRows: []set{0}}
	if n%2 == 1 {
		t.evenRows = some(even, evenSize, 2, 1)
	} else {
		oddSize = (n/2 + 1) / 2
	}
	t.oddRows, t.oddCols = some(odd, oddSize, 3, 2), some(odd, oddSize, 2, 2)
	// Co that differ in few columns keep the search small.
	const varied = 16
	inner := t.oddCols[0] >> varied
	t.oddCols = slices.DeleteFunc(t.oddCols, func(cols set) bool { return cols>>varied != inner })
	return t
}

// CheckFolded is Check for half-turn solutions.
func (s *Solver) CheckFolded(ctx context.Context, split *FoldedSplit) error {
	n := max(split.rule.board.n, smallestKnownFoldedTile+split.rule.board.n%2)
	if _, isVector := s.folded.(*foldedKernel); !isVector || s.checkedFolded>>n&1 == 1 {
		return nil
	}
	got := s.folded.count(knownFoldedTile(n), ctx.Done())
	if err := ctx.Err(); err != nil {
		return err
	}
	if got != (uint128{low: knownFoldedTiles[n]}) {
		return fmt.Errorf("%w: it counts %v for a known piece of the half-turn solutions of n=%d, not %d", ErrSelfCheck, got.big(), n, knownFoldedTiles[n])
	}
	s.checkedFolded |= 1 << n
	return nil
}
