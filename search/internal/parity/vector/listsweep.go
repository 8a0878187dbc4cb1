package vector

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// listSweep extends seeds on all of a tile's row sets.
//
// It goes a row at a time along the colour's route, so that row sets share most of
// their search. Nodes are kept in a list for each set of columns used. The last two rows
// are never placed: a tail counts a list against them.
type listSweep struct {
	*workspace
	*grid.Colour
	steps  *simd.Steps
	tail   tail
	cells  [grid.MaxLines][grid.MaxLines]uint64 // a grid cell's two diagonals, or 0 if it is closed
	depths [grid.MaxLines]level
}

// A tail counts the ways to fill the last two rows of each of a leaf's row sets.
type tail interface {
	begin(leaf int)
	// add takes the leaf's list of the given number.
	add(nodes []uint64, list int)
	end(leaf int)
}

func (s *listSweep) aim(w *workspace, c *grid.Colour, t tail) {
	s.workspace, s.Colour, s.tail = w, c, t
	for bit := range c.Rows {
		for col := range s.cells[bit] {
			s.cells[bit][col] = c.Rows[bit].Diagonals(col, c.Diagonals)
		}
	}
}

func (s *listSweep) leaves() []grid.Waypoint { return s.Route.Levels[s.LeafDepth()] }

// nodes is those with so many grid rows filled.
func (s *listSweep) nodes(depth int) *[]uint64 {
	if depth == 0 {
		return &s.seeds
	}
	return &s.levels[s.LeafDepth()-depth]
}

// search extends the workspace's seeds.
func (s *listSweep) search() {
	count := len(s.seeds)
	s.seeds = append(s.seeds, make([]uint64, simd.Block)...)
	if s.LeafDepth() == 0 {
		s.tail.begin(0)
		s.tail.add(s.seeds[:count], 0)
		s.tail.end(0)
		return
	}
	s.depths[0].lists = append(s.depths[0].lists[:0], span{0, int32(count)})
	s.descend(0, s.Route.Levels[0][0])
}

// descend fills one more row, in each way that the route goes on.
func (s *listSweep) descend(depth int, from grid.Waypoint) {
	for _, index := range from.Next {
		next := s.Route.Levels[depth+1][index]
		if row, height := (next.Rows ^ from.Rows).Innermost(), s.LeafDepth()-depth; height == 1 {
			s.finish(depth, row, index)
		} else {
			s.watch.branch(height, func() { s.fill(depth, row, next) })
		}
	}
}

// fill makes the next level and searches on from it, in parts if it is large.
func (s *listSweep) fill(depth, row int, next grid.Waypoint) {
	colSets, made, out := s.Lattice.Levels[depth+1], &s.depths[depth+1], s.nodes(depth+1)
	limit := s.budget.levelSize(s.LeafDepth() - depth - 1)
	*out, made.lists = (*out)[:0], append(made.lists[:0], make([]span, len(colSets))...)
	for index, sources := range s.sourcesOfNext(depth, row) {
		if len(*out) == 0 {
			made.lowest = colSets[index]
		}
		made.lists[index], made.highest = s.gather(depth, sources), colSets[index]
		if len(*out) >= limit {
			s.descend(depth+1, next)
			*out = (*out)[:0]
		}
	}
	if len(*out) > 0 {
		s.descend(depth+1, next)
	}
}

// finish makes each list of the last level and counts it at once, while it is in cache.
func (s *listSweep) finish(depth, row, leaf int) {
	s.tail.begin(leaf)
	defer s.tail.end(leaf)
	out := s.nodes(depth + 1)
	for index, sources := range s.sourcesOfNext(depth, row) {
		*out = (*out)[:0]
		if list := s.gather(depth, sources); list.end > 0 {
			s.tail.add((*out)[:list.end], index)
		}
	}
}

// gather adds a list to the next level: the nodes of its sources that can take their cells.
func (s *listSweep) gather(depth int, sources []simd.Source) span {
	room := simd.Block
	for _, source := range sources {
		room += int(source.End - source.Start)
	}
	out := s.nodes(depth + 1)
	start, grown := len(*out), slices.Grow(*out, room)
	count := s.steps.Gather(grown[start:start+room], *s.nodes(depth), sources)
	*out = grown[:start+(count+simd.Block-1)/simd.Block*simd.Block]
	return span{int32(start), int32(start + count)}
}
