package parity

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// blockSweep tabulates one colour for one set of seed rows and all of a tile's row sets.
// It follows the route as listSweep does, but its lanes are row sets that share a leaf.
type blockSweep struct {
	*workspace
	*colour
	shape   blocks.Shape
	cells   [maxGridLines]blocks.Row      // by bit of a row set
	sources [maxGridLines][]blocks.Source // by depth, for each list in turn
	endings blocks.Endings
	bundles []blocks.Bundle
	leaves  []span // of bundles

	lists   [maxGridLines]blocks.Level // by depth
	filters [maxGridLines]blocks.Filter
	tally   blocks.Tally
	deliver func(rowSet int, byCo []uint32)
	exact   bool
}

func (*blockSweep) bundleSize() int32 { return blocks.Lanes }

func (s *blockSweep) aim(w *workspace, c *colour) {
	s.workspace, s.colour, s.shape = w, c, blocks.NewShape(c.diagonals)
	s.tally.Use(w.tallies)
	for bit := range c.rows {
		s.cells[bit].Set(s.shape, &c.rows[bit])
	}
	l := &c.lattice
	for depth := 1; depth <= c.leafDepth(); depth++ {
		sources := s.sources[depth][:0]
		for _, cols := range l.levels[depth] {
			for rest := cols; rest != 0; rest &= rest - 1 {
				for sign := range c.signs {
					sources = append(sources, blocks.NewSource(l.place(cols^rest&-rest), rest.outermost()*c.signs+sign))
				}
			}
		}
		s.sources[depth] = sources
	}
	s.endings.Reset()
	for _, cols := range l.levels[c.leafDepth()] {
		for e := range l.endings(cols, c.signs) {
			s.endings.Add(e.lower, e.higher, e.goal)
		}
		s.endings.EndList()
	}
	s.bundle()
}

// bundle gives a lane to each row set.
func (s *blockSweep) bundle() {
	s.bundles, s.leaves = s.bundles[:0], s.leaves[:0]
	for _, leaf := range s.route.levels[s.leafDepth()] {
		first := len(s.bundles)
		for rowSets := range slices.Chunk(leaf.next, blocks.Lanes) {
			s.bundles = append(s.bundles, blocks.Bundle{})
			for lane, index := range rowSets {
				last := s.gridRows[index] ^ leaf.rows
				rows := [tailRows]*simd.Cells{&s.rows[last.innermost()], &s.rows[last.outermost()]}
				s.bundles[len(s.bundles)-1].Set(s.shape, lane, rows, s.straight)
			}
		}
		s.leaves = append(s.leaves, span{int32(first), int32(len(s.bundles))})
	}
}

func (s *blockSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.deliver, s.exact = deliver, true
	s.seeds = s.seedInParts(s.workspace, seedRowSet, s.shape.FallingBit, s.search)
	return s.exact
}

func (s *blockSweep) search(seeds []uint64) {
	if len(seeds) > 0 {
		s.lists[0].Load(s.shape, seeds)
		s.descend(0, s.route.levels[0][0])
	}
}

// descend fills one more row, in each way that the route goes on.
func (s *blockSweep) descend(depth int, from waypoint) {
	if depth+1 == s.leafDepth() {
		s.finish(depth, from)
		return
	}
	for _, index := range from.next {
		next := s.route.levels[depth+1][index]
		if row := (next.rows ^ from.rows).innermost(); s.leafDepth()-depth == s.watch.branchHeight() {
			s.watch.take(branches, func() { s.fill(depth, row, next) })
		} else {
			s.fill(depth, row, next)
		}
	}
}

// fill makes the next level and searches on from it, in parts if it is large.
func (s *blockSweep) fill(depth, row int, next waypoint) {
	height, lists := s.leafDepth()-depth-1, len(s.lattice.levels[depth+1])
	out, filter := &s.lists[depth+1], &s.filters[depth]
	out.Reset(&s.levels[height], lists)
	for range filter.Batches(s.shape, &s.lists[depth], s.sources[depth+1], (depth+1)*s.signs) {
		if s.stop.stopped() {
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
func (s *blockSweep) finish(depth int, from waypoint) {
	filter, leaves, bundles := &s.filters[depth], s.route.levels[depth+1], 0
	for _, index := range from.next {
		bundles += int(s.leaves[index].end - s.leaves[index].start)
	}
	s.exact = s.exact && s.lists[depth].Slots(s.shape) < blocks.MostNodes
	s.tally.Begin(&s.endings, s.lattice.goals, bundles, s.straight)
	for range filter.Batches(s.shape, &s.lists[depth], s.sources[depth+1], (depth+1)*s.signs) {
		table := 0
		for _, index := range from.next {
			own := s.bundles[s.leaves[index].start:s.leaves[index].end]
			s.tally.Add(filter, &s.cells[(leaves[index].rows^from.rows).innermost()], own, table)
			table += len(own)
		}
	}
	table := 0
	for _, index := range from.next {
		for rowSets := range slices.Chunk(leaves[index].next, blocks.Lanes) {
			byLane := s.tally.Drain(table)
			for lane, rowSet := range rowSets {
				s.deliver(rowSet, byLane[lane])
			}
			table++
		}
	}
}
