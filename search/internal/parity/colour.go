package parity

import "github.com/nqueens/nqueens/search/internal/simd"

// colour is one colour's search in a tile. Its seeds are the placements on the
// even columns; they are extended on a grid of the other rows and the odd columns.
//
// A node of the search is one word, with a bit for each of the grid's diagonals that is
// still free. The rising ones start at bit 0, and the falling ones further up.
type colour struct {
	seeding
	seedRows  []set // one for each unit
	gridRows  []set
	diagonals int          // of one direction
	rows      []simd.Cells // by bit of a row set
	straight  bool         // whether all of those are; see simd.Straight
	signs     int          // how many neighbouring cells of a row are in one column
	lattice   lattice
	route     route
}

type seeding interface {
	// appendSeeds adds a row set's seeds, with the falling diagonals starting at the given bit.
	// If spill is not nil, it is offered the seeds so far now and then, and returns those to keep.
	appendSeeds(nodes []uint64, rows set, fallingBit int, tag uint64, stop stopper, spill func([]uint64) []uint64) []uint64
}

// own gives the tile with a colour's lines in place of black's.
func (t tile) own(shade int) tile {
	if b := t.board; shade == white {
		t.evenCols, t.oddCols = b.complement(even, t.evenCols), b.complements(odd, t.oddCols)
		t.evenRows, t.oddRows = b.complements(even, t.evenRows), b.complements(odd, t.oddRows)
	}
	return t
}

func (c *colour) set(t tile, shade int) {
	t = t.own(shade)
	b, rowSets := t.board, [2][]set{even: t.evenRows, odd: t.oddRows}
	c.seedRows, c.gridRows = rowSets[shade], rowSets[1-shade]
	lines := b.lines[1-shade]
	c.diagonals, c.rows, c.straight, c.signs = len(lines)+b.n/2-1, c.rows[:0], true, 1
	c.seeding = &straightSeeds{b, shade, squeeze(b.mask(even, t.evenCols) << 1), c.diagonals}
	for _, line := range lines {
		c.rows = append(c.rows, simd.Straight(line/2, len(lines)-1-line/2, squeeze(b.open[line])))
	}
	c.lattice.build(b.n/2, len(t.oddCols), func(co int) set { return set(squeeze(b.mask(odd, t.oddCols[co]))) })
}

// leafDepth is how many grid rows are filled before the tail is counted.
func (c *colour) leafDepth() int { return c.gridRows[0].size() - tailRows }
