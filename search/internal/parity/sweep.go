package parity

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

const listsBetweenStops = 64

// sweep tabulates one colour for a group of lanes and all of a tile's row sets.
//
// It goes a row at a time along the colour's route, so that row sets share most of
// their search. Nodes are kept in a list for each set of columns used.
// The last two rows are never placed: a list is counted against them by simd.Tally.
type sweep struct {
	*colour
	budget  budget
	stop    stopper
	table   simd.Table
	seeds   level
	levels  [maxLines]level // by height above the leaves
	sources []simd.Source
	tail    simd.Tail
	tally   simd.Tally
	watch   *stopwatch // only while estimating a tile's time
}

// level is the nodes with one number of grid rows filled.
type level struct {
	nodes []uint64
	lists []span // in the lattice's order
}

type span struct{ start, end int32 }

func (s *sweep) level(depth int) *level {
	if depth == 0 {
		return &s.seeds
	}
	return &s.levels[s.leafDepth()-depth]
}

// groups yields the first of each group of row sets that travel side by side.
func (s *sweep) groups(rowSets, lanes int) iter.Seq[int] {
	return func(yield func(int) bool) {
		more := true
		for first := 0; first < rowSets && more && !s.stop.stopped(); first += lanes {
			s.watch.take(sweeps, func() { more = yield(first) })
		}
	}
}

// run adds to the table the counts of the lanes that start at the given seed row set.
func (s *sweep) run(c *colour, firstLane int, table simd.Table) {
	s.colour, s.table = c, table
	seeds := seeder{colour: c, stop: s.stop, nodes: s.seeds.nodes[:0]}
	for lane, rows := range c.seedRows[firstLane:min(firstLane+table.Lanes(), len(c.seedRows))] {
		seeds.lines, seeds.tag = c.board.list(c.seedParity, rows), table.Tag(lane)
		seeds.place(0, c.seedCols, 0, 0)
	}
	count := len(seeds.nodes)
	s.seeds.nodes = append(seeds.nodes, make([]uint64, simd.Block)...)
	all := c.route.levels[0][0]
	if c.leafDepth() == 0 {
		s.aimTail(all)
		s.countTail(s.seeds.nodes[:count], 0)
		return
	}
	s.seeds.lists = append(s.seeds.lists[:0], span{0, int32(count)})
	s.descend(0, all)
}

// descend fills one more row, in each way that the route goes on.
func (s *sweep) descend(depth int, from waypoint) {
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
func (s *sweep) fill(depth, row int, next waypoint) {
	colSets, out := s.lattice.levels[depth+1], s.level(depth+1)
	limit := s.budget.levelSize(s.leafDepth() - depth - 1)
	for index := 0; index < len(colSets) && !s.stop.stopped(); {
		out.nodes, out.lists = out.nodes[:0], append(out.lists[:0], make([]span, len(colSets))...)
		for ; index < len(colSets) && len(out.nodes) < limit; index++ {
			out.lists[index] = s.gather(depth, row, colSets[index])
		}
		if len(out.nodes) > 0 {
			s.descend(depth+1, next)
		}
	}
}

// finish makes each list of the last level and counts it at once, while it is in cache.
func (s *sweep) finish(depth, row int, next waypoint) {
	s.aimTail(next)
	out := s.level(depth + 1)
	for index, cols := range s.lattice.levels[depth+1] {
		if index%listsBetweenStops == 0 && s.stop.stopped() {
			return
		}
		out.nodes = out.nodes[:0]
		if list := s.gather(depth, row, cols); list.end > 0 {
			s.countTail(out.nodes[:list.end], index)
		}
	}
}

// gather adds to the next level the list of a column set: for each of its columns,
// the nodes of the set without it that can take a queen there in the given row.
func (s *sweep) gather(depth, row int, cols uint16) span {
	in, out := s.level(depth), s.level(depth+1)
	s.sources = s.sources[:0]
	room := simd.Block
	for rest := cols; rest != 0; rest &= rest - 1 {
		list, cell := in.lists[s.lattice.rank[cols^rest&-rest]-1], s.cells[row][bits.TrailingZeros16(rest)%maxLines]
		if list.end > list.start && cell != 0 {
			s.sources = append(s.sources, simd.Source{Start: list.start, End: list.end, Cell: cell})
			room += int(list.end - list.start)
		}
	}
	if len(s.sources) == 0 {
		return span{}
	}
	start := len(out.nodes)
	out.nodes = slices.Grow(out.nodes, room)
	count := simd.Gather(out.nodes[start:start+room], in.nodes, s.sources)
	out.nodes = out.nodes[:start+(count+simd.Block-1)/simd.Block*simd.Block]
	return span{int32(start), int32(start + count)}
}

// aimTail lists the rows, and the pairs of them, that end a leaf's row sets.
func (s *sweep) aimTail(leaf waypoint) {
	var used set
	for _, index := range leaf.next {
		used |= s.gridRows[index] ^ leaf.rows
	}
	rows, pairs := s.tail.Rows[:0], s.tail.Pairs[:0]
	for rest := uint16(used); rest != 0; rest &= rest - 1 {
		rows = append(rows, s.rows[bits.TrailingZeros16(rest)])
	}
	for _, index := range leaf.next {
		last := s.gridRows[index] ^ leaf.rows
		inner := set(1) << last.innermost()
		pairs = append(pairs, simd.NewRowPair(rows, (used&(inner-1)).size(), (used&((last^inner)-1)).size()))
	}
	s.tail = simd.Tail{Table: s.table.From(leaf.next[0]), Diagonals: 2 * s.diagonals, Rows: rows, Pairs: pairs}
}

func (s *sweep) countTail(nodes []uint64, index int) {
	l := &s.lattice
	cols := l.levels[s.leafDepth()][index]
	s.tally.Add(&s.tail, nodes, l.unused(cols), l.pairs[l.ends[index]:l.ends[index+1]])
}
