package vector

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

func foldingWith(sweep unitSweep, b budget) *Kernel {
	return newKernel([]entry{{&foldedEngine{sweep: sweep, wideSteps: 1}, nil}}, b)
}

// everyFoldedWay has each vector kernel that runs here, with both budgets.
func everyFoldedWay() map[string]counter {
	ways := map[string]counter{}
	for _, k := range All {
		if k.Unavailable() != nil {
			continue
		}
		for _, b := range []budget{usualBudget, cramped} {
			ways[fmt.Sprintf("%s with %+v", k.name, b)] = foldingWith(k.unitSweep(), b).Count
		}
	}
	return ways
}

func TestFoldedKernelsAgreeOnLargeBoards(t *testing.T) {
	random, ways := rand.New(rand.NewPCG(13, 14)), everyFoldedWay()
	if len(ways) == 0 {
		t.Skip("no vector kernel runs here")
	}
	part := func(sets []tile.Set, most int) []tile.Set {
		size := min(most, len(sets))
		return sets[random.IntN(len(sets)-size+1):][:size]
	}
	for _, c := range []struct{ n, evenRows, oddRows, oddCols int }{
		// Whole tiles, part-filled bundles of row sets, inner columns, and nodes of each width.
		{24, 1, 256, 1000}, {27, 256, 256, 256}, {28, 1, 40, 4000}, {31, 9, 17, 256}, {32, 1, 9, 3000}, {34, 1, 3, 2000}, {35, 3, 9, 256},
		{38, 1, 9, 60}, {39, 2, 3, 256}, {40, 1, 3, 40}, {41, 1, 2, 256}, {42, 1, 2, 20}, {43, 1, 1, 20}, {46, 1, 1, 3},
	} {
		if testing.Short() && c.n > 28 {
			c.evenRows, c.oddRows, c.oddCols = 1, min(c.oddRows, 2), (c.oddCols+9)/10
		}
		for want := (tile.Uint128{}); want == (tile.Uint128{}); {
			split := tile.NewFoldedSplit(c.n, random.IntN(2) == 1, 1)
			piece, _ := tile.Pick(random, split.RandomTile, tile.LikelyCount)
			piece.EvenRows, piece.OddRows = part(piece.EvenRows, c.evenRows), part(piece.OddRows, c.oddRows)
			piece.OddCols = part(piece.OddCols, c.oddCols)
			want = plain.Count(piece, nil)
			for name, k := range ways {
				if got := k(piece, nil); got != want {
					t.Errorf("%+v: %s counts %v and the plain kernel %v", c, name, got.Big(), want.Big())
				}
			}
		}
	}
}

// miscounts is a sweep whose counts are one too high.
type miscounts struct{ unitSweep }

func (s miscounts) run(seedRowSet int, deliver func(int, []uint32)) bool {
	return s.unitSweep.run(seedRowSet, func(rowSet int, byCo []uint32) {
		byCo[0]++
		deliver(rowSet, byCo)
	})
}

func TestABrokenSweepFailsTheFoldedCheck(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k *Instructions) {
		for _, n := range []int{8, 9, 40, 41} {
			sound, broken, known := k.NewKernel(), foldingWith(miscounts{k.unitSweep()}, usualBudget), tile.NewFoldedSplit(n, false, 1).Board.Known()
			if err := sound.Check(t.Context(), known); err != nil {
				t.Error(err)
			}
			if err := broken.Check(t.Context(), known); !errors.Is(err, tile.ErrSelfCheck) {
				t.Errorf("n=%d: %v", n, err)
			}
		}
	})
}

// overfull makes every leaf seem to have had more nodes than a count can hold.
type overfull struct{ *productSweep }

func (s overfull) begin(leaf int) {
	s.productSweep.begin(leaf)
	s.tallied = math.MaxUint32 / 2
}

func (s overfull) aim(w *workspace, c *grid.Colour, surveyed *columns) {
	s.productSweep.aim(w, c, surveyed)
	s.tail = s
}

func TestALeafThatCouldOverflowIsCountedPlainly(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k *Instructions) {
		sweep, ok := k.unitSweep().(*productSweep)
		if !ok {
			t.Skip("this kernel has no productSweep")
		}
		// The sweep miscounts, so only the plain kernel can give the right answer.
		kernel := foldingWith(miscounts{overfull{sweep}}, cramped)
		for _, n := range []int{30, 31} {
			known := tile.Known{N: n, Folded: true}
			if err := known.Compare("it", kernel.Count(known.Tile(), nil)); err != nil {
				t.Error(err)
			}
		}
	})
}
