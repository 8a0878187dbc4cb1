package vector

import (
	"math"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// productSweep is the unitSweep of AVX2 and NEON. Its rows need not be straight.
type productSweep struct {
	listSweep
	*columns
	// A leaf has one kind of tail or the other.
	bundled     bool
	tails       []simd.ProductTail
	bundleTails []simd.BundleTail

	leaf, entries int // the current one, and the size of its lines
	tally         simd.ProductTally
	table         []uint32 // zero between leaves
	tallied       int      // the leaf's nodes so far
	counts        []uint32
	deliver       func(rowSet int, byCo []uint32)
	exact         bool
}

// newProductSweep takes an instruction set's steps. They differ only in lanes, which it does not use.
func newProductSweep(steps []*simd.Steps) *productSweep {
	return &productSweep{listSweep: listSweep{steps: steps[0]}}
}

func (*productSweep) bundleSize() int32 { return simd.ProductBundle }

func (*productSweep) survey(c *grid.Colour, into *columns) {
	size := c.LeafDepth() + grid.TailRows
	finishes, endings := into.finishes[:0], slices.Grow(into.endings[:0], c.Lattice.Goals*size*(size-1)/2+simd.EndingsAhead)
	for _, cols := range c.Lattice.Levels[c.LeafDepth()] {
		first, cells, column := len(endings), tile.Set(0), tile.Set(1<<c.Signs-1)
		for e := range c.Lattice.Endings(cols, 1) {
			cells |= column<<(e.Lower*c.Signs) | column<<(e.Higher*c.Signs)
			endings = append(endings, simd.NewEnding(e.Lower, e.Higher, e.Goal))
		}
		finishes = append(finishes, finish{span{int32(first), int32(len(endings))}, cells})
	}
	into.finishes, into.endings = finishes, endings
}

func (s *productSweep) aim(w *workspace, c *grid.Colour, surveyed *columns) {
	s.listSweep.aim(w, c, s)
	s.columns = surveyed
	s.layOutTails()
}

func (s *productSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.deliver, s.exact = deliver, true
	search := func(seeds []uint64) {
		if s.seeds = seeds; len(seeds) > 0 {
			s.search()
		}
	}
	s.seeds = s.seedInParts(s.Colour, seedRowSet, s.Diagonals, search)
	return s.exact
}

func (s *productSweep) begin(leaf int) {
	s.leaf, s.entries, s.tallied = leaf, entriesOf(s.leaves()[leaf]), 0
	if size := s.Lattice.Goals * s.entries; len(s.table) < size {
		s.table = make([]uint32, size)
	}
	s.tails[leaf].Table, s.bundleTails[leaf].Table = s.table, s.table
}

func (s *productSweep) add(nodes []uint64, list int) {
	f := s.finishes[list]
	s.tallied += len(nodes)
	if endings := s.endings[f.pairs.start:f.pairs.end]; s.bundled {
		s.tally.AddBundles(&s.bundleTails[s.leaf], nodes, uint32(f.cols), endings)
	} else {
		s.tally.Add(&s.tails[s.leaf], nodes, uint32(f.cols), endings)
	}
}

func (s *productSweep) end(leaf int) {
	rowSets, goals, width := s.leaves()[leaf].Next, s.Lattice.Goals, blocks.Padded(s.Lattice.Goals)
	// A node adds at most 1 to an entry for each of the entry's products.
	s.exact = s.exact && uint64(s.tallied)*uint64(s.perEntry()) <= math.MaxUint32
	s.counts = resized(s.counts, len(rowSets)*width)
	for goal := range goals {
		line := s.table[goal*s.entries:][:len(rowSets)]
		for i, count := range line {
			s.counts[i*width+goal] = count
		}
		clear(line)
	}
	for i, rowSet := range rowSets {
		counts := s.counts[i*width:][:width]
		clear(counts[goals:])
		s.deliver(rowSet, counts)
	}
}
