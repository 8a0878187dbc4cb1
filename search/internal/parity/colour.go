package parity

import (
	"github.com/nqueens/nqueens/search/internal/simd"
)

// colour is one colour's search in a tile. Its seeds are the placements on the
// even columns; they are extended on a grid of the other rows and the odd columns.
//
// A node of the search is one word: a bit for each of the grid's diagonals that is
// still free, rising ones first, and above them the lane of its seed.
type colour struct {
	board      *board
	seedParity int   // of the seeds' rows
	seedRows   []set // one for each lane
	seedCols   uint32
	gridRows   []set
	diagonals  int                        // of one direction
	rows       [maxLines]simd.Row         // by bit of a row set
	cells      [maxLines][maxLines]uint64 // a grid cell's two diagonals, or 0 if it is closed
	lattice    lattice
	route      route
}

func (c *colour) prepare(t tile, shade int) {
	b := t.board
	if shade == white { // from here on, the tile's sets are this colour's own lines
		t.evenCols, t.oddCols = b.complement(even, t.evenCols), b.complements(odd, t.oddCols)
		t.evenRows, t.oddRows = b.complements(even, t.evenRows), b.complements(odd, t.oddRows)
	}
	rowSets := [2][]set{even: t.evenRows, odd: t.oddRows}
	c.board, c.seedParity, c.seedCols = b, shade, b.mask(even, t.evenCols)
	c.seedRows, c.gridRows = rowSets[shade], rowSets[1-shade]
	c.layOutGrid()
	c.lattice.build(b.n/2, len(t.oddCols), func(co int) uint16 { return squeeze(b.mask(odd, t.oddCols[co])) })
}

// leafDepth is how many grid rows are filled before the tail is counted.
func (c *colour) leafDepth() int { return c.gridRows[0].size() - tailRows }

func (c *colour) layOutGrid() {
	gridRows, width := c.board.lines[1-c.seedParity], c.board.n/2
	c.diagonals = len(gridRows) + width - 1
	for bit, line := range gridRows {
		open := squeeze(c.board.open[line])
		rising, falling := line/2, c.diagonals+len(gridRows)-1-line/2
		c.rows[bit] = simd.NewRow(rising, falling, open)
		for col := range width {
			c.cells[bit][col] = uint64(open>>col&1) * (1<<(rising+col) | 1<<(falling+col))
		}
	}
}

// seeder lists the seeds of one lane as nodes.
type seeder struct {
	*colour
	stop  stopper
	lines []int
	tag   uint64
	nodes []uint64
}

// place works on the whole board, where the cell (r, c) lies on rising diagonal r+c
// and on falling diagonal n-1-r+c.
func (s *seeder) place(depth int, cols uint32, rising, falling uint64) {
	if depth == len(s.lines) {
		s.nodes = append(s.nodes, s.tag|s.node(rising, falling))
		return
	}
	if len(s.lines)-depth > rowsBetweenStops && s.stop.stopped() {
		return
	}
	row := s.lines[depth]
	down, up := uint(row)%32, uint(s.board.n-1-row)%32
	for free := s.board.open[row] & cols &^ uint32(rising>>down|falling>>up); free != 0; free &= free - 1 {
		queen := free & -free
		s.place(depth+1, cols^queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
	}
}

// node keeps every second diagonal, from the first that crosses the grid.
func (c *colour) node(rising, falling uint64) uint64 {
	top := 1 - c.seedParity
	bottom := top + 2*(len(c.board.lines[top])-1)
	all := uint64(1)<<c.diagonals - 1
	return all&^evenBits(rising>>(top+1)) | all&^evenBits(falling>>(c.board.n-bottom))<<c.diagonals
}

func evenBits(x uint64) uint64 {
	return uint64(squeeze(uint32(x<<1))) | uint64(squeeze(uint32(x>>31)))<<16
}
