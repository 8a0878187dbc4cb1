package parity

import (
	"math/bits"
	"math/rand/v2"
)

// These choose between engines, by timings on tiles of n = 20 to 28. They never change a count.

func suits32Lanes(t tile) bool { return t.board.n <= 25 }

// Lanes pay while there are units to fill them, and each has too few nodes to fill a block.
// Longer lists also make 8-bit counts likely to overflow.
func suitsAVX512In8Bits(t tile) bool  { return t.side() > 32 && t.hasListsUnder(10) }
func suitsAVX512In16Bits(t tile) bool { return t.side() > 8 && t.hasListsUnder(22) }

func (t tile) side() int { return max(len(t.evenRows), len(t.oddRows)) }

func (t tile) hasListsUnder(nodes float64) bool {
	const alwaysShort = 22
	return t.board.n <= alwaysShort || max(t.listLength(black), t.listLength(white)) < nodes
}

// listLength estimates, by random walks, how many nodes one of a colour's units has for
// each set of columns at a leaf. Unlike n, it takes closed cells into account.
// Very many seeds count as a long list too, however few are left of them at the leaves.
func (t tile) listLength(shade int) float64 {
	const walks, seedsPerNode = 256, 512
	b, random := t.board, rand.New(rand.NewPCG(uint64(t.evenCols), uint64(shade)))
	own := func(parity int, s set) set {
		if shade == white {
			return b.complement(parity, s)
		}
		return s
	}
	rowSets, seedCols := [2][]set{even: t.evenRows, odd: t.oddRows}, b.mask(even, own(even, t.evenCols))
	draw := func(parity int) set { return own(parity, rowSets[parity][random.IntN(len(rowSets[parity]))]) }
	depth := draw(1-shade).size() - tailRows
	var seeds, nodes float64
	for range walks {
		w := walk{board: b, random: random, weight: 1}
		w.fill(shade, draw(shade), maxLines, seedCols)
		seeds += w.weight / walks
		w.fill(1-shade, draw(1-shade), depth, oddLines)
		nodes += w.weight / walks
	}
	for i := range depth { // the number of column sets
		nodes *= float64(i+1) / float64(b.n/2-i)
	}
	return max(nodes, seeds/seedsPerNode)
}

// walk puts queens on free cells at random. Its weight is the product of the choices that it had.
type walk struct {
	*board
	random          *rand.Rand
	weight          float64
	cols            uint32
	rising, falling uint64
}

// fill takes up to so many of the rows, the innermost first.
func (w *walk) fill(parity int, rows set, most int, allowed uint32) {
	for ; rows != 0 && most > 0 && w.weight > 0; rows, most = rows^1<<rows.innermost(), most-1 {
		down := w.lines[parity][rows.innermost()]
		up := w.n - 1 - down
		free := w.open[down] & allowed &^ (w.cols | uint32(w.rising>>down) | uint32(w.falling>>up))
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
