package parity

// colour is one colour's search in a tile. Its seeds are the placements on the
// even columns; they are extended on a grid of the other rows and the odd columns.
//
// A node of the search is one word, with a bit for each of the grid's diagonals that is
// still free. The rising ones start at bit 0, and the falling ones further up.
type colour struct {
	board      *board
	seedParity int   // of the seeds' rows
	seedRows   []set // one for each unit
	seedCols   uint16
	gridRows   []set
	diagonals  int               // of one direction
	rows       [maxLines]gridRow // by bit of a row set
	lattice    lattice
	route      route
}

// gridRow is the diagonals of a row's first cell, and its open cells. Each further
// cell lies on the next diagonals.
type gridRow struct {
	rising, falling int
	open            uint16
}

func (c *colour) set(t tile, shade int) {
	b := t.board
	if shade == white { // from here on, the tile's sets are this colour's own lines
		t.evenCols, t.oddCols = b.complement(even, t.evenCols), b.complements(odd, t.oddCols)
		t.evenRows, t.oddRows = b.complements(even, t.evenRows), b.complements(odd, t.oddRows)
	}
	rowSets := [2][]set{even: t.evenRows, odd: t.oddRows}
	c.board, c.seedParity, c.seedCols = b, shade, squeeze(b.mask(even, t.evenCols)<<1)
	c.seedRows, c.gridRows = rowSets[shade], rowSets[1-shade]
	lines := b.lines[1-shade]
	c.diagonals, c.rows = len(lines)+b.n/2-1, [maxLines]gridRow{}
	for bit, line := range lines {
		c.rows[bit] = gridRow{line / 2, len(lines) - 1 - line/2, squeeze(b.open[line])}
	}
	c.lattice.build(b.n/2, len(t.oddCols), func(co int) uint16 { return squeeze(b.mask(odd, t.oddCols[co])) })
}

// leafDepth is how many grid rows are filled before the tail is counted.
func (c *colour) leafDepth() int { return c.gridRows[0].size() - tailRows }
