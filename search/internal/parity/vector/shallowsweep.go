package vector

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// shallowSweep is for a colour with too few grid rows for a route. It has few seeds too,
// and a count cannot overflow.
type shallowSweep struct {
	*workspace
	*grid.Colour
	counts []uint32
}

func (*shallowSweep) bundleSize() int32 { return 1 }

func (*shallowSweep) survey(*grid.Colour, *columns) {}

func (s *shallowSweep) aim(w *workspace, c *grid.Colour, _ *columns) {
	s.workspace, s.Colour, s.counts = w, c, resized(s.counts, blocks.Padded(c.Lattice.Goals))
}

func (s *shallowSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.seeds = s.AppendSeeds(s.seeds[:0], s.SeedRows[seedRowSet], s.Diagonals, 0, s.stop, nil)
	for index, rows := range s.GridRows {
		clear(s.counts)
		for _, seed := range s.seeds {
			s.place(rows, 0, seed)
		}
		if slices.Max(s.counts) > 0 {
			deliver(index, s.counts)
		}
	}
	return true
}

func (s *shallowSweep) place(rows, cols tile.Set, node uint64) {
	if s.Lattice.Place(cols) < 0 {
		return
	}
	if rows == 0 {
		s.counts[s.Lattice.Place(cols)]++
		return
	}
	row := &s.Rows[rows.Innermost()]
	for rest := s.Lattice.Columns &^ cols; rest != 0; rest &= rest - 1 {
		for sign := range s.Signs {
			if cell := row.Diagonals(rest.Outermost()*s.Signs+sign, s.Diagonals); cell != 0 && node&cell == cell {
				s.place(rows^1<<rows.Innermost(), cols|rest&-rest, node^cell)
			}
		}
	}
}
