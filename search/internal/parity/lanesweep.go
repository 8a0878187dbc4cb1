package parity

import "github.com/nqueens/nqueens/search/internal/simd"

// laneSweep tabulates one colour for a group of lanes. Their nodes share the lists, and
// carry their lane as a tag. Its rows must be straight.
type laneSweep struct {
	listSweep
	tailRows [maxLines]simd.Row // by bit of a row set
	finishes []finish           // for each list of a leaf
	colPairs []simd.ColumnPair

	table    simd.Table
	leafTail simd.Tail
	tally    simd.Tally
}

// finish is the pairs of columns that complete a list, and the columns in them.
type finish struct {
	pairs span
	cols  set
}

func (s *laneSweep) aim(w *workspace, c *colour) {
	s.listSweep.aim(w, c, s)
	for bit, row := range c.rows {
		s.tailRows[bit] = s.steps.NewRow(int(row.Rising[0]), c.diagonals+int(row.Falling[0]), uint16(row.Open))
	}
	s.finishes, s.colPairs = s.finishes[:0], s.colPairs[:0]
	for _, cols := range c.lattice.levels[c.leafDepth()] {
		first, needed := len(s.colPairs), set(0)
		for e := range c.lattice.endings(cols, 1) {
			needed |= 1<<e.lower | 1<<e.higher
		}
		for e := range c.lattice.endings(cols, 1) {
			s.colPairs = append(s.colPairs, simd.NewColumnPair(uint16(needed), e.lower, e.higher, e.goal))
		}
		s.finishes = append(s.finishes, finish{span{int32(first), int32(len(s.colPairs))}, needed})
	}
}

// run adds to the table the counts of the lanes that start at the given seed row set.
func (s *laneSweep) run(firstLane int, table simd.Table) {
	s.table, s.seeds = table, s.seeds[:0]
	for lane, rows := range s.seedRows[firstLane:min(firstLane+s.steps.Lanes, len(s.seedRows))] {
		s.seeds = s.appendSeeds(s.seeds, rows, s.diagonals, s.steps.Tag(lane), s.stop, nil)
	}
	s.search()
}

// begin lists the rows, and the pairs of them, that end a leaf's row sets.
func (s *laneSweep) begin(number int) {
	leaf := s.leaves()[number]
	used, rows, pairs := s.tailRowsOf(leaf), s.leafTail.Rows[:0], s.leafTail.Pairs[:0]
	for rest := used; rest != 0; rest &= rest - 1 {
		rows = append(rows, s.tailRows[rest.outermost()])
	}
	for _, index := range leaf.next {
		last := s.gridRows[index] ^ leaf.rows
		inner := set(1) << last.innermost()
		pairs = append(pairs, simd.NewRowPair(rows, (used&(inner-1)).size(), (used&((last^inner)-1)).size()))
	}
	s.leafTail = simd.Tail{Steps: s.steps, Table: s.table.From(leaf.next[0]), Diagonals: 2 * s.diagonals, Rows: rows, Pairs: pairs}
}

func (s *laneSweep) add(nodes []uint64, list int) {
	f := s.finishes[list]
	s.tally.Add(&s.leafTail, nodes, uint16(f.cols), s.colPairs[f.pairs.start:f.pairs.end])
}

func (*laneSweep) end(int) {}
