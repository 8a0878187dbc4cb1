package vector

import (
	"math/bits"
	"math/rand/v2"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// These choose between engines, by timings on tiles of n = 20 to 28. They never change a count.

func suits32Lanes(t tile.Tile) bool { return t.Board.N <= 25 }

// Lanes pay while there are units to fill them, and each has too few nodes to fill a block.
// Longer lists also make 8-bit counts likely to overflow.
func suitsAVX512In8Bits(t tile.Tile) bool  { return side(t) > 32 && hasListsUnder(t, 10) }
func suitsAVX512In16Bits(t tile.Tile) bool { return side(t) > 8 && hasListsUnder(t, 22) }

func side(t tile.Tile) int { return max(len(t.EvenRows), len(t.OddRows)) }

func hasListsUnder(t tile.Tile, nodes float64) bool {
	const alwaysShort = 22
	return t.Board.N <= alwaysShort || max(listLength(t, tile.Black), listLength(t, tile.White)) < nodes
}

// listLength estimates, by random walks, how many nodes one of a colour's units has for
// each set of columns at a leaf. Unlike n, it takes closed cells into account.
// Very many seeds count as a long list too, however few are left of them at the leaves.
func listLength(t tile.Tile, shade int) float64 {
	const walks, seedsPerNode = 256, 512
	b, random := t.Board, rand.New(rand.NewPCG(uint64(t.EvenCols), uint64(shade)))
	own := func(parity int, s tile.Set) tile.Set {
		if shade == tile.White {
			return b.Complement(parity, s)
		}
		return s
	}
	rowSets, seedCols := [2][]tile.Set{tile.Even: t.EvenRows, tile.Odd: t.OddRows}, b.Mask(tile.Even, own(tile.Even, t.EvenCols))
	draw := func(parity int) tile.Set { return own(parity, rowSets[parity][random.IntN(len(rowSets[parity]))]) }
	depth := draw(1-shade).Size() - grid.TailRows
	var seeds, nodes float64
	for range walks {
		w := walk{Board: b, random: random, weight: 1}
		w.fill(shade, draw(shade), tile.MaxLines, seedCols)
		seeds += w.weight / walks
		w.fill(1-shade, draw(1-shade), depth, tile.OddLines)
		nodes += w.weight / walks
	}
	for i := range depth { // the number of column sets
		nodes *= float64(i+1) / float64(b.N/2-i)
	}
	return max(nodes, seeds/seedsPerNode)
}

// walk puts queens on free cells at random. Its weight is the product of the choices that it had.
type walk struct {
	*tile.Board
	random          *rand.Rand
	weight          float64
	cols            uint32
	rising, falling uint64
}

// fill takes up to so many of the rows, the innermost first.
func (w *walk) fill(parity int, rows tile.Set, most int, allowed uint32) {
	for ; rows != 0 && most > 0 && w.weight > 0; rows, most = rows^1<<rows.Innermost(), most-1 {
		down := w.Lines[parity][rows.Innermost()]
		up := w.N - 1 - down
		free := w.Open[down] & allowed &^ (w.cols | uint32(w.rising>>down) | uint32(w.falling>>up))
		choices := bits.OnesCount32(free)
		if w.weight *= float64(choices); choices == 0 {
			return
		}
		for range w.random.IntN(choices) {
			free &= free - 1
		}
		queen := free & -free
		w.cols, w.rising, w.falling = w.cols|queen, w.rising|uint64(queen)<<down, w.falling|uint64(queen)<<up
	}
}
