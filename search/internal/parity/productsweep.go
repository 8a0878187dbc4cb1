package parity

import (
	"math"
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// productSweep is the unitSweep of AVX2 and NEON. Its rows need not be straight.
type productSweep struct {
	listSweep
	// A leaf has one kind of tail or the other.
	bundled     bool
	tails       []simd.ProductTail
	bundleTails []simd.BundleTail
	finishes    []finish // for each list of a leaf
	endings     []simd.Ending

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

func (s *productSweep) aim(w *workspace, c *colour) {
	s.listSweep.aim(w, c, s)
	s.finishes, s.endings = s.finishes[:0], s.endings[:0]
	for _, cols := range c.lattice.levels[c.leafDepth()] {
		first, cells, column := len(s.endings), set(0), set(1<<c.signs-1)
		for e := range c.lattice.endings(cols, 1) {
			cells |= column<<(e.lower*c.signs) | column<<(e.higher*c.signs)
			s.endings = append(s.endings, simd.NewEnding(e.lower, e.higher, e.goal))
		}
		s.finishes = append(s.finishes, finish{span{int32(first), int32(len(s.endings))}, cells})
	}
	s.endings = slices.Grow(s.endings, simd.EndingsAhead)
	s.layOutTails()
}

func (s *productSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.deliver, s.exact = deliver, true
	search := func(seeds []uint64) {
		if s.seeds = seeds; len(seeds) > 0 {
			s.search()
		}
	}
	s.seeds = s.seedInParts(s.workspace, seedRowSet, s.diagonals, search)
	return s.exact
}

func (s *productSweep) begin(leaf int) {
	s.leaf, s.entries, s.tallied = leaf, entriesOf(s.leaves()[leaf]), 0
	if size := s.lattice.goals * s.entries; len(s.table) < size {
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
	rowSets, goals, width := s.leaves()[leaf].next, s.lattice.goals, blocks.Padded(s.lattice.goals)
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
