package parity

import (
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

const listsBetweenStops = 64

// laneSweep tabulates one colour for a group of lanes and all of a tile's row sets.
//
// It goes a row at a time along the colour's route, so that row sets share most of
// their search. Nodes are kept in a list for each set of columns used, and carry their
// lane as a tag. The last two rows are never placed: simd.Tally counts a list against them.
type laneSweep struct {
	*workspace
	*colour
	steps    *simd.Steps
	tailRows [maxLines]simd.Row         // by bit of a row set
	cells    [maxLines][maxLines]uint64 // a grid cell's two diagonals, or 0 if it is closed
	finishes []finish                   // for each list of a leaf
	colPairs []simd.ColumnPair

	table   simd.Table
	lists   [maxLines][]span // by depth, in the lattice's order
	sources []simd.Source
	tail    simd.Tail
	tally   simd.Tally
}

type span struct{ start, end int32 }

// finish is the pairs of columns that complete a list, and the columns in them.
type finish struct {
	pairs span
	cols  uint16
}

func (s *laneSweep) aim(c *colour) {
	s.colour = c
	for bit, row := range c.rows {
		rising, falling := row.rising, c.diagonals+row.falling
		s.tailRows[bit] = s.steps.NewRow(rising, falling, row.open)
		for col := range maxLines {
			s.cells[bit][col] = uint64(row.open>>col&1) * (1<<(rising+col) | 1<<(falling+col))
		}
	}
	s.finishes, s.colPairs = s.finishes[:0], s.colPairs[:0]
	for _, cols := range c.lattice.levels[c.leafDepth()] {
		first, needed := len(s.colPairs), uint16(0)
		for e := range c.lattice.endings(cols) {
			needed |= 1<<e.lower | 1<<e.higher
		}
		for e := range c.lattice.endings(cols) {
			s.colPairs = append(s.colPairs, simd.NewColumnPair(needed, e.lower, e.higher, e.goal))
		}
		s.finishes = append(s.finishes, finish{span{int32(first), int32(len(s.colPairs))}, needed})
	}
}

// nodes is those with so many grid rows filled.
func (s *laneSweep) nodes(depth int) *[]uint64 {
	if depth == 0 {
		return &s.seeds
	}
	return &s.levels[s.leafDepth()-depth]
}

// run adds to the table the counts of the lanes that start at the given seed row set.
func (s *laneSweep) run(firstLane int, table simd.Table) {
	s.table, s.seeds = table, s.seeds[:0]
	for lane, rows := range s.seedRows[firstLane:min(firstLane+s.steps.Lanes, len(s.seedRows))] {
		s.seeds = s.appendSeeds(s.seeds, rows, s.diagonals, s.steps.Tag(lane), s.stop, nil)
	}
	count := len(s.seeds)
	s.seeds = append(s.seeds, make([]uint64, simd.Block)...)
	all := s.route.levels[0][0]
	if s.leafDepth() == 0 {
		s.aimTail(all)
		s.countTail(s.seeds[:count], 0)
		return
	}
	s.lists[0] = append(s.lists[0][:0], span{0, int32(count)})
	s.descend(0, all)
}

// descend fills one more row, in each way that the route goes on.
func (s *laneSweep) descend(depth int, from waypoint) {
	for _, index := range from.next {
		next := s.route.levels[depth+1][index]
		switch row := (next.rows ^ from.rows).innermost(); s.leafDepth() - depth {
		case 1:
			s.finish(depth, row, next)
		case 2:
			s.watch.take(branches, func() { s.fill(depth, row, next) })
		default:
			s.fill(depth, row, next)
		}
	}
}

// fill makes the next level and searches on from it, in parts if it is large.
func (s *laneSweep) fill(depth, row int, next waypoint) {
	colSets, out := s.lattice.levels[depth+1], s.nodes(depth+1)
	limit := s.budget.levelSize(s.leafDepth() - depth - 1)
	for index := 0; index < len(colSets) && !s.stop.stopped(); {
		*out, s.lists[depth+1] = (*out)[:0], append(s.lists[depth+1][:0], make([]span, len(colSets))...)
		for ; index < len(colSets) && len(*out) < limit; index++ {
			s.lists[depth+1][index] = s.gather(depth, row, colSets[index])
		}
		if len(*out) > 0 {
			s.descend(depth+1, next)
		}
	}
}

// finish makes each list of the last level and counts it at once, while it is in cache.
func (s *laneSweep) finish(depth, row int, next waypoint) {
	s.aimTail(next)
	out := s.nodes(depth + 1)
	for index, cols := range s.lattice.levels[depth+1] {
		if index%listsBetweenStops == 0 && s.stop.stopped() {
			return
		}
		*out = (*out)[:0]
		if list := s.gather(depth, row, cols); list.end > 0 {
			s.countTail((*out)[:list.end], index)
		}
	}
}

// gather adds to the next level the list of a column set: for each of its columns,
// the nodes of the set without it that can take a queen there in the given row.
func (s *laneSweep) gather(depth, row int, cols uint16) span {
	s.sources = s.sources[:0]
	room := simd.Block
	for rest := cols; rest != 0; rest &= rest - 1 {
		list, cell := s.lists[depth][s.lattice.rank[cols^rest&-rest]-1], s.cells[row][bits.TrailingZeros16(rest)%maxLines]
		if list.end > list.start && cell != 0 {
			s.sources = append(s.sources, simd.Source{Start: list.start, End: list.end, Cell: cell})
			room += int(list.end - list.start)
		}
	}
	if len(s.sources) == 0 {
		return span{}
	}
	out := s.nodes(depth + 1)
	start, grown := len(*out), slices.Grow(*out, room)
	count := s.steps.Gather(grown[start:start+room], *s.nodes(depth), s.sources)
	*out = grown[:start+(count+simd.Block-1)/simd.Block*simd.Block]
	return span{int32(start), int32(start + count)}
}

// aimTail lists the rows, and the pairs of them, that end a leaf's row sets.
func (s *laneSweep) aimTail(leaf waypoint) {
	var used set
	for _, index := range leaf.next {
		used |= s.gridRows[index] ^ leaf.rows
	}
	rows, pairs := s.tail.Rows[:0], s.tail.Pairs[:0]
	for rest := uint16(used); rest != 0; rest &= rest - 1 {
		rows = append(rows, s.tailRows[bits.TrailingZeros16(rest)])
	}
	for _, index := range leaf.next {
		last := s.gridRows[index] ^ leaf.rows
		inner := set(1) << last.innermost()
		pairs = append(pairs, simd.NewRowPair(rows, (used&(inner-1)).size(), (used&((last^inner)-1)).size()))
	}
	s.tail = simd.Tail{Steps: s.steps, Table: s.table.From(leaf.next[0]), Diagonals: 2 * s.diagonals, Rows: rows, Pairs: pairs}
}

func (s *laneSweep) countTail(nodes []uint64, index int) {
	f := s.finishes[index]
	s.tally.Add(&s.tail, nodes, f.cols, s.colPairs[f.pairs.start:f.pairs.end])
}
