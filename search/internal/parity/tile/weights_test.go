package tile

import (
	"errors"
	"slices"
	"testing"
)

// Whatever the pass and the side, the weights of the states that are kept must add up to the number of all states.
func TestFoldedTilesStandForEveryStateOnce(t *testing.T) {
	for _, n := range []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 34} {
		b, want := newFoldedBoard(n), 0
		sets := func(parity, size int) int { return len(slices.Collect(SetsOfSize(len(b.Lines[parity]), size, 0))) }
		for size := range n/2 + 1 {
			evens, odds := sets(Even, size), sets(Odd, size+n/2%2)
			if n%2 == 0 {
				evens, odds = 1, sets(Odd, size)
			}
			want += evens * evens * odds * odds
		}
		for _, wanted := range []int64{1, 7, 1000} {
			if n > 32 && (wanted > 1 || testing.Short()) {
				break
			}
			for _, secondPass := range []bool{false, true} {
				if got := weightOf(NewFoldedSplit(n, secondPass, wanted)); got != uint64(want) {
					t.Errorf("n=%d in %d chunks, second pass %t: the tiles stand for %d states of %d", n, wanted, secondPass, got, want)
				}
			}
		}
	}
}

func weightOf(split *Split) (total uint64) {
	for number := range split.tiles {
		t := split.tile(number)
		rule := t.Rule.(FoldedRule)
		keys, weights := rule.Keys(t.OddCols), make([]uint32, len(t.OddCols))
		for _, oddRows := range t.OddRows {
			rule.WeighCols(oddRows, keys, weights)
			var cols uint64
			for _, weight := range weights {
				cols += uint64(weight)
			}
			for _, evenRows := range t.EvenRows {
				total += cols * rule.UnitWeight(t.EvenCols, evenRows, oddRows)
			}
		}
	}
	return total
}

// overweight has one ordinary kind of state count double.
type overweight struct{ Symmetry }

func (o overweight) ColWeight(evenCols, oddCols Set) uint64 {
	return o.Symmetry.ColWeight(evenCols, oddCols) * TwiceUnless(oddCols != 0b1011)
}

func TestAWrongWeightFailsTheCheck(t *testing.T) {
	for _, split := range []*Split{NewSplit(AllOpen(14), true, 1), NewSplit(AllOpen(15), false, 1), NewFoldedSplit(21, false, 1)} {
		strips := split.tiling.(*strips)
		strips.rule = overweight{strips.rule}
		if err := split.CheckWeights(t.Context()); !errors.Is(err, ErrSelfCheck) {
			t.Errorf("n=%d: %v", split.Board.N, err)
		}
	}
}
