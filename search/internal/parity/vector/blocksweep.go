package vector

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// blockSweep tabulates one colour for one set of seed rows and all of a tile's row sets.
// It follows the route as listSweep does, but its lanes are row sets that share a leaf.
type blockSweep struct {
	*workspace
	*grid.Colour
	*columns
	shape   blocks.Shape
	cells   [grid.MaxLines]blocks.Row // by bit of a row set
	bundles []blocks.Bundle
	leaves  []span // of bundles

	lists   [grid.MaxLines]blocks.Level // by depth
	filters [grid.MaxLines]blocks.Filter
	tally   blocks.Tally
	deliver func(rowSet int, byCo []uint32)
	exact   bool
}

func (*blockSweep) bundleSize() int32 { return blocks.Lanes }

func (*blockSweep) survey(c *grid.Colour, into *columns) {
	l := &c.Lattice
	for depth := 1; depth <= c.LeafDepth(); depth++ {
		sources := into.sources[depth][:0]
		for _, cols := range l.Levels[depth] {
			for rest := cols; rest != 0; rest &= rest - 1 {
				for sign := range c.Signs {
					sources = append(sources, blocks.NewSource(l.Place(cols^rest&-rest), rest.Outermost()*c.Signs+sign))
				}
			}
		}
		into.sources[depth] = sources
	}
	into.blockEndings.Reset()
	for _, cols := range l.Levels[c.LeafDepth()] {
		for e := range l.Endings(cols, c.Signs) {
			into.blockEndings.Add(e.Lower, e.Higher, e.Goal)
		}
		into.blockEndings.EndList()
	}
}

func (s *blockSweep) aim(w *workspace, c *grid.Colour, surveyed *columns) {
	s.workspace, s.Colour, s.columns, s.shape = w, c, surveyed, blocks.NewShape(c.Diagonals)
	s.tally.Use(w.tallies)
	for bit := range c.Rows {
		s.cells[bit].Set(s.shape, &c.Rows[bit])
	}
	s.bundle()
}

// bundle gives a lane to each row set.
func (s *blockSweep) bundle() {
	s.bundles, s.leaves = s.bundles[:0], s.leaves[:0]
	for _, leaf := range s.Route.Levels[s.LeafDepth()] {
		first := len(s.bundles)
		for rowSets := range slices.Chunk(leaf.Next, blocks.Lanes) {
			s.bundles = append(s.bundles, blocks.Bundle{})
			for lane, index := range rowSets {
				last := s.GridRows[index] ^ leaf.Rows
				rows := [grid.TailRows]*simd.Cells{&s.Rows[last.Innermost()], &s.Rows[last.Outermost()]}
				s.bundles[len(s.bundles)-1].Set(s.shape, lane, rows, s.Straight)
			}
		}
		s.leaves = append(s.leaves, span{int32(first), int32(len(s.bundles))})
	}
}

func (s *blockSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.deliver, s.exact = deliver, true
	s.seeds = s.seedInParts(s.Colour, seedRowSet, s.shape.FallingBit, s.search)
	return s.exact
}

func (s *blockSweep) search(seeds []uint64) {
	if len(seeds) > 0 {
		s.lists[0].Load(s.shape, seeds)
		s.descend(0, s.Route.Levels[0][0])
	}
}

// descend fills one more row, in each way that the route goes on.
func (s *blockSweep) descend(depth int, from grid.Waypoint) {
	if depth+1 == s.LeafDepth() {
		s.finish(depth, from)
		return
	}
	for _, index := range from.Next {
		next := s.Route.Levels[depth+1][index]
		s.watch.branch(s.LeafDepth()-depth, func() { s.fill(depth, (next.Rows ^ from.Rows).Innermost(), next) })
	}
}

// fill makes the next level and searches on from it, in parts if it is large.
func (s *blockSweep) fill(depth, row int, next grid.Waypoint) {
	height, lists := s.LeafDepth()-depth-1, len(s.Lattice.Levels[depth+1])
	out, filter := &s.lists[depth+1], &s.filters[depth]
	out.Reset(&s.levels[height], lists)
	for range filter.Batches(s.shape, &s.lists[depth], s.sources[depth+1], (depth+1)*s.Signs) {
		if s.stop.Stopped() {
			return
		}
		if filter.Extend(&s.cells[row], out); out.Bytes() >= 8*s.budget.levelSize(height) {
			s.descend(depth+1, next)
			out.Reset(&s.levels[height], lists)
		}
	}
	if out.Bytes() > 0 {
		s.descend(depth+1, next)
	}
}

// finish makes the lists of every leaf that follows a waypoint, and counts them. The
// leaves take turns at each batch, so that all but the first find its nodes in cache.
func (s *blockSweep) finish(depth int, from grid.Waypoint) {
	filter, leaves, bundles := &s.filters[depth], s.Route.Levels[depth+1], 0
	for _, index := range from.Next {
		bundles += int(s.leaves[index].end - s.leaves[index].start)
	}
	s.exact = s.exact && s.lists[depth].Slots(s.shape) < blocks.MostNodes
	s.tally.Begin(&s.blockEndings, s.Lattice.Goals, bundles, s.Straight)
	for range filter.Batches(s.shape, &s.lists[depth], s.sources[depth+1], (depth+1)*s.Signs) {
		table := 0
		for _, index := range from.Next {
			own := s.bundles[s.leaves[index].start:s.leaves[index].end]
			s.tally.Add(filter, &s.cells[(leaves[index].Rows^from.Rows).Innermost()], own, table)
			table += len(own)
		}
	}
	table := 0
	for _, index := range from.Next {
		for rowSets := range slices.Chunk(leaves[index].Next, blocks.Lanes) {
			byLane := s.tally.Drain(table)
			for lane, rowSet := range rowSets {
				s.deliver(rowSet, byLane[lane])
			}
			table++
		}
	}
}
