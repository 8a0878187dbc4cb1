package parity

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

const listsBetweenStops = 64

// listSweep extends seeds on all of a tile's row sets.
//
// It goes a row at a time along the colour's route, so that row sets share most of
// their search. Nodes are kept in a list for each set of columns used. The last two rows
// are never placed: a tail counts a list against them.
type listSweep struct {
	*workspace
	*colour
	steps   *simd.Steps
	tail    tail
	cells   [maxGridLines][maxGridLines]uint64 // a grid cell's two diagonals, or 0 if it is closed
	lists   [maxGridLines][]span               // by depth, in the lattice's order
	sources []simd.Source
}

// A tail counts the ways to fill the last two rows of each of a leaf's row sets.
type tail interface {
	begin(leaf int)
	// add takes the leaf's list of the given number.
	add(nodes []uint64, list int)
	end(leaf int)
}

type span struct{ start, end int32 }

func (s *listSweep) aim(w *workspace, c *colour, t tail) {
	s.workspace, s.colour, s.tail = w, c, t
	for bit := range c.rows {
		for col := range s.cells[bit] {
			s.cells[bit][col] = c.rows[bit].Diagonals(col, c.diagonals)
		}
	}
}

func (s *listSweep) leaves() []waypoint { return s.route.levels[s.leafDepth()] }

// nodes is those with so many grid rows filled.
func (s *listSweep) nodes(depth int) *[]uint64 {
	if depth == 0 {
		return &s.seeds
	}
	return &s.levels[s.leafDepth()-depth]
}

// search extends the workspace's seeds.
func (s *listSweep) search() {
	count := len(s.seeds)
	s.seeds = append(s.seeds, make([]uint64, simd.Block)...)
	if s.leafDepth() == 0 {
		s.tail.begin(0)
		s.tail.add(s.seeds[:count], 0)
		s.tail.end(0)
		return
	}
	s.lists[0] = append(s.lists[0][:0], span{0, int32(count)})
	s.descend(0, s.route.levels[0][0])
}

// descend fills one more row, in each way that the route goes on.
func (s *listSweep) descend(depth int, from waypoint) {
	for _, index := range from.next {
		next := s.route.levels[depth+1][index]
		switch row := (next.rows ^ from.rows).innermost(); s.leafDepth() - depth {
		case 1:
			s.finish(depth, row, index)
		case s.watch.branchHeight():
			s.watch.take(branches, func() { s.fill(depth, row, next) })
		default:
			s.fill(depth, row, next)
		}
	}
}

// fill makes the next level and searches on from it, in parts if it is large.
func (s *listSweep) fill(depth, row int, next waypoint) {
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
func (s *listSweep) finish(depth, row, leaf int) {
	s.tail.begin(leaf)
	defer s.tail.end(leaf)
	out := s.nodes(depth + 1)
	for index, cols := range s.lattice.levels[depth+1] {
		if index%listsBetweenStops == 0 && s.stop.stopped() {
			return
		}
		*out = (*out)[:0]
		if list := s.gather(depth, row, cols); list.end > 0 {
			s.tail.add((*out)[:list.end], index)
		}
	}
}

// gather adds to the next level the list of a column set: for each of its columns,
// the nodes of the set without it that can take a queen there in the given row.
func (s *listSweep) gather(depth, row int, cols set) span {
	s.sources = s.sources[:0]
	room := simd.Block
	for rest := cols; rest != 0; rest &= rest - 1 {
		list := s.lists[depth][s.lattice.place(cols^rest&-rest)]
		for _, cell := range s.cells[row][rest.outermost()*s.signs:][:s.signs] {
			if list.end > list.start && cell != 0 {
				s.sources = append(s.sources, simd.Source{Start: list.start, End: list.end, Cell: cell})
				room += int(list.end - list.start)
			}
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

// tailRowsOf is the rows that end any of a leaf's row sets.
func (c *colour) tailRowsOf(leaf waypoint) (used set) {
	for _, index := range leaf.next {
		used |= c.gridRows[index] ^ leaf.rows
	}
	return used
}
