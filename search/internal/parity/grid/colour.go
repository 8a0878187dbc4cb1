// Package grid lays out one colour's search in a tile, for the vector kernels and the cards: its
// seeds, the sets of columns that it passes through, and the order of its rows.
package grid

import (
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// MaxLines is the most rows or columns that a grid has.
const MaxLines = simd.MaxColumns

const _ = uint(MaxLines - tile.MaxFoldedLines) // a folded board must fit

// Colour is one colour's search in a tile. Its seeds are the placements on the
// even columns; they are extended on a grid of the other rows and the odd columns.
//
// A node of the search is one word, with a bit for each of the grid's diagonals that is
// still free. The rising ones start at bit 0, and the falling ones further up.
type Colour struct {
	seeding
	SeedRows  []tile.Set // one for each unit
	GridRows  []tile.Set
	Diagonals int          // of one direction
	Rows      []simd.Cells // by bit of a row set
	Straight  bool         // whether all of those are; see simd.Straight
	Signs     int          // how many neighbouring cells of a row are in one column
	Lattice   Lattice
	Route     Route
}

type seeding interface {
	// AppendSeeds adds a row set's seeds, with the falling diagonals starting at the given bit.
	// If spill is not nil, it is offered the seeds so far now and then, and returns those to keep.
	AppendSeeds(nodes []uint64, rows tile.Set, fallingBit int, tag uint64, stop tile.Stopper, spill func([]uint64) []uint64) []uint64
}

// layOut is for a whole board. The route is left as it is.
func (c *Colour) layOut(t tile.Tile, shade int) {
	t = t.Own(shade)
	b, rowSets := t.Board, [2][]tile.Set{tile.Even: t.EvenRows, tile.Odd: t.OddRows}
	c.SeedRows, c.GridRows = rowSets[shade], rowSets[1-shade]
	lines := b.Lines[1-shade]
	c.Diagonals, c.Rows, c.Straight, c.Signs = len(lines)+b.N/2-1, c.Rows[:0], true, 1
	c.seeding = &straightSeeds{b, shade, tile.Squeeze(b.Mask(tile.Even, t.EvenCols) << 1), c.Diagonals}
	for _, line := range lines {
		c.Rows = append(c.Rows, simd.Straight(line/2, len(lines)-1-line/2, tile.Squeeze(b.Open[line])))
	}
	c.Lattice.Build(b.N/2, len(t.OddCols), func(co int) tile.Set { return tile.Set(tile.Squeeze(b.Mask(tile.Odd, t.OddCols[co]))) })
}

// LeafDepth is how many grid rows are filled before the tail is counted.
func (c *Colour) LeafDepth() int { return c.GridRows[0].Size() - TailRows }

// TailRowsOf is the rows that end any of a leaf's row sets.
func (c *Colour) TailRowsOf(leaf Waypoint) (used tile.Set) {
	for _, index := range leaf.Next {
		used |= c.GridRows[index] ^ leaf.Rows
	}
	return used
}

// FewestRows is how many rows the colour with fewer queens has on odd columns.
func FewestRows(t tile.Tile) int {
	return min(t.OddRows[0].Size(), t.Board.Complement(tile.Even, t.EvenRows[0]).Size())
}

// Colours is black's search and white's.
type Colours [2]Colour

// Prepare readies both, and returns the tile with its row sets in the order of
// their tables' entries. A leaf is charged for its row sets in whole bundles.
func (c *Colours) Prepare(t tile.Tile, bundle int32) tile.Tile {
	b := t.Board
	t.OddRows = c[tile.Black].Route.Build(t.OddRows, bundle)
	t.EvenRows = b.Complements(tile.Even, c[tile.White].Route.Build(b.Complements(tile.Even, t.EvenRows), bundle))
	for shade := range c {
		c[shade].layOut(t, shade)
	}
	return t
}
