package tile

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// knownFoldedTiles is knownTiles for knownFoldedTile.
var knownFoldedTiles = [MaxFoldedN + 1]uint64{
	24: 204, 25: 21528, 26: 540, 27: 66744, 28: 1568, 29: 233280, 30: 6308, 31: 752512, 32: 17900,
	33: 1583528, 34: 46504, 35: 7070560, 36: 151860, 37: 26251240, 38: 602516, 39: 131711760, 40: 1104348,
	41: 461686832, 42: 11992104, 43: 1829736392, 44: 10809944, 45: 7500233328, 46: 255318844, 47: 39868767240, 48: 485971624,
}

// SmallestKnownFolded is the least n of a folded board that has one.
const SmallestKnownFolded = 24

// knownFoldedTile is knownTile for a folded board. Its sets come in short runs, whose members share their search.
func knownFoldedTile(n int) Tile {
	b := newFoldedBoard(n)
	some := func(parity, size int, runs, length int64) (sets []Set) {
		lines := len(b.Lines[parity])
		for run := range runs {
			for i := range length {
				sets = append(sets, Set(subsets.At(lines, size, (2*run+1)*subsets.Count(lines, size)/(2*runs)+i)))
			}
		}
		return sets
	}
	evenSize := len(b.Lines[Even]) / 2
	oddSize := evenSize + n/2%2
	t := Tile{Board: b, Rule: FoldedRule{order{descending: true}, b}, EvenCols: some(Even, evenSize, 1, 1)[0], EvenRows: []Set{0}}
	if n%2 == 1 {
		t.EvenRows = some(Even, evenSize, 2, 1)
	} else {
		oddSize = (n/2 + 1) / 2
	}
	t.OddRows, t.OddCols = some(Odd, oddSize, 3, 2), some(Odd, oddSize, 2, 2)
	// Co that differ in few columns keep the search small.
	const varied = 16
	inner := t.OddCols[0] >> varied
	t.OddCols = slices.DeleteFunc(t.OddCols, func(cols Set) bool { return cols>>varied != inner })
	return t
}
