package grid

import "github.com/nqueens/nqueens/search/internal/parity/tile"

// gridRow is the diagonals of a row's first cell, and its open cells. Each further
// cell lies on the next diagonals.
type gridRow struct {
	rising, falling int
	open            uint16
}

// seeder lists a unit's seeds as nodes. It numbers only the even columns and the
// diagonals of its colour, so the cell (r, 2j) lies on r/2 + j and (n-1-r)/2 + j.
type seeder struct {
	stop  tile.Stopper
	spill func([]uint64) []uint64
	rows  [tile.MaxLines]gridRow
	count int

	// A node is the tag and the grid's diagonals, which are all but the first few.
	tag, all                            uint64
	skipRising, skipFalling, fallingBit uint
	nodes                               []uint64
}

// straightSeeds is the seeding of a whole board.
type straightSeeds struct {
	board      *tile.Board
	seedParity int // of the rows
	seedCols   uint16
	diagonals  int
}

func (c *straightSeeds) AppendSeeds(nodes []uint64, rows tile.Set, fallingBit int, tag uint64, stop tile.Stopper, spill func([]uint64) []uint64) []uint64 {
	b, top := c.board, 1-c.seedParity
	bottom := top + 2*(len(b.Lines[top])-1)
	s := seeder{
		stop: stop, spill: spill, count: rows.Size(), tag: tag, all: 1<<c.diagonals - 1, nodes: nodes,
		skipRising: uint(top+1) / 2, skipFalling: uint(b.N-bottom) / 2, fallingBit: uint(fallingBit),
	}
	for i := range s.count {
		bit := rows.Innermost()
		line := b.Lines[c.seedParity][bit]
		s.rows[i], rows = gridRow{line / 2, (b.N - 1 - line) / 2, tile.Squeeze(b.Open[line] << 1)}, rows^1<<bit
	}
	if s.count == 0 {
		return append(nodes, s.node(0, 0))
	}
	s.Place(0, uint64(c.seedCols), 0, 0)
	return s.nodes
}

func (s *seeder) Place(depth int, cols, rising, falling uint64) {
	if s.count-depth > tile.RowsBetweenStops {
		if s.stop.Stopped() {
			return
		}
		if s.spill != nil {
			s.nodes = s.spill(s.nodes)
		}
	}
	row := &s.rows[depth%tile.MaxLines]
	for free := row.free(cols, rising, falling); free != 0; free &= free - 1 {
		queen := free & -free
		cols, rising, falling := cols^queen, rising|queen<<(row.rising&63), falling|queen<<(row.falling&63)
		switch next := &s.rows[(depth+1)%tile.MaxLines]; s.count - depth {
		case 1:
			s.nodes = append(s.nodes, s.node(rising, falling))
		case 2: // one column is left, and no branch is needed to try it
			s.nodes = append(s.nodes, s.node(rising|cols<<(next.rising&63), falling|cols<<(next.falling&63)))
			s.nodes = s.nodes[:len(s.nodes)-int((next.free(cols, rising, falling)-1)>>63)]
		default:
			s.Place(depth+1, cols, rising, falling)
		}
	}
}

func (r *gridRow) free(cols, rising, falling uint64) uint64 {
	return uint64(r.open) & cols &^ (rising>>(r.rising&63) | falling>>(r.falling&63))
}

func (s *seeder) node(rising, falling uint64) uint64 {
	return s.tag | s.all&^(rising>>(s.skipRising&63)) | s.all&^(falling>>(s.skipFalling&63))<<(s.fallingBit&63)
}
