// Package tiletest makes random boards and tiles, for the tests of kernels.
package tiletest

import (
	"math/rand/v2"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// OpenBoard closes cells at random, leaving about the given share open.
func OpenBoard(n int, density float64, random *rand.Rand) []uint32 {
	open := make([]uint32, n)
	for row := range open {
		for col := range n {
			if density == 1 || random.Float64() < density {
				open[row] |= 1 << col
			}
		}
	}
	return open
}

// RandomTile is a corner of one of a board's real tiles.
func RandomTile(open []uint32, evenRows, oddRows int, random *rand.Rand) tile.Tile {
	t, _ := tile.NewSplit(open, random.IntN(2) == 1, 1).RandomTile(random)
	t.EvenRows, t.OddRows = t.EvenRows[:min(evenRows, len(t.EvenRows))], t.OddRows[:min(oddRows, len(t.OddRows))]
	return t
}
