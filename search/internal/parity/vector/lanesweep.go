package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// laneSweep tabulates one colour for a group of lanes. Their nodes share the lists, and
// carry their lane as a tag. Its rows must be straight.
type laneSweep struct {
	listSweep
	tailRows [tile.MaxLines]simd.Row // by bit of a row set
	finishes []finish                // for each list of a leaf
	colPairs []simd.ColumnPair

	table    simd.Table
	leafTail simd.Tail
	tally    simd.Tally
}

// finish is the pairs of columns that complete a list, and the columns in them.
type finish struct {
	pairs span
	cols  tile.Set
}

func (s *laneSweep) aim(w *workspace, c *grid.Colour) {
	s.listSweep.aim(w, c, s)
	for bit, row := range c.Rows {
		s.tailRows[bit] = s.steps.NewRow(int(row.Rising[0]), c.Diagonals+int(row.Falling[0]), uint16(row.Open))
	}
	s.finishes, s.colPairs = s.finishes[:0], s.colPairs[:0]
	for _, cols := range c.Lattice.Levels[c.LeafDepth()] {
		first, needed := len(s.colPairs), tile.Set(0)
		for e := range c.Lattice.Endings(cols, 1) {
			needed |= 1<<e.Lower | 1<<e.Higher
		}
		for e := range c.Lattice.Endings(cols, 1) {
			s.colPairs = append(s.colPairs, simd.NewColumnPair(uint16(needed), e.Lower, e.Higher, e.Goal))
		}
		s.finishes = append(s.finishes, finish{span{int32(first), int32(len(s.colPairs))}, needed})
	}
}

// run adds to the table the counts of the lanes that start at the given seed row set.
func (s *laneSweep) run(firstLane int, table simd.Table) {
	s.table, s.seeds = table, s.seeds[:0]
	for lane, rows := range s.SeedRows[firstLane:min(firstLane+s.steps.Lanes, len(s.SeedRows))] {
		s.seeds = s.AppendSeeds(s.seeds, rows, s.Diagonals, s.steps.Tag(lane), s.stop, nil)
	}
	s.search()
}

// begin lists the rows, and the pairs of them, that end a leaf's row sets.
func (s *laneSweep) begin(number int) {
	leaf := s.leaves()[number]
	used, rows, pairs := s.TailRowsOf(leaf), s.leafTail.Rows[:0], s.leafTail.Pairs[:0]
	for rest := used; rest != 0; rest &= rest - 1 {
		rows = append(rows, s.tailRows[rest.Outermost()])
	}
	for _, index := range leaf.Next {
		last := s.GridRows[index] ^ leaf.Rows
		inner := tile.Set(1) << last.Innermost()
		pairs = append(pairs, simd.NewRowPair(rows, (used&(inner-1)).Size(), (used&((last^inner)-1)).Size()))
	}
	s.leafTail = simd.Tail{Steps: s.steps, Table: s.table.From(leaf.Next[0]), Diagonals: 2 * s.Diagonals, Rows: rows, Pairs: pairs}
}

func (s *laneSweep) add(nodes []uint64, list int) {
	f := s.finishes[list]
	s.tally.Add(&s.leafTail, nodes, uint16(f.cols), s.colPairs[f.pairs.start:f.pairs.end])
}

func (*laneSweep) end(int) {}
