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
	tails    []simd.ProductTail // by leaf
	finishes []finish           // for each list of a leaf
	endings  []simd.Ending

	leafTail *simd.ProductTail
	tally    simd.ProductTally
	table    []uint32 // zero between leaves
	tallied  int      // the leaf's nodes so far
	counts   []uint32
	deliver  func(rowSet int, byCo []uint32)
	exact    bool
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
			s.endings = append(s.endings, simd.Ending{Pair: uint32(e.higher*(e.higher-1)/2 + e.lower), Line: uint32(e.goal)})
		}
		s.finishes = append(s.finishes, finish{span{int32(first), int32(len(s.endings))}, cells})
	}
	s.tails = slices.Grow(s.tails[:0], len(s.leaves()))[:len(s.leaves())]
	for i, leaf := range s.leaves() {
		s.layOut(&s.tails[i], leaf)
	}
}

// layOut lists a leaf's products: each way for a pair of its rows to take a pair of columns.
func (s *productSweep) layOut(tail *simd.ProductTail, leaf waypoint) {
	rows, products := tail.Rows[:0], tail.Products[:0]
	for rest := s.tailRowsOf(leaf); rest != 0; rest &= rest - 1 {
		rows = append(rows, simd.NewPickedRow(rest.outermost(), &s.rows[rest.outermost()], s.diagonals))
	}
	entries, perEntry := (len(leaf.next)+simd.ProductBundle-1)&^(simd.ProductBundle-1), 2*s.signs*s.signs
	for higher := range s.lattice.columns.innermost() + 1 {
		for lower := range higher {
			for _, index := range leaf.next {
				last := s.gridRows[index] ^ leaf.rows
				products = s.appendProducts(products, last.innermost(), lower, last.outermost(), higher)
				products = s.appendProducts(products, last.outermost(), lower, last.innermost(), higher)
			}
			for range (entries - len(leaf.next)) * perEntry {
				products = append(products, simd.NoProduct)
			}
		}
	}
	*tail = simd.ProductTail{
		Steps: s.steps, Diagonals: 2 * s.diagonals, Rows: rows, Entries: entries, PerEntry: perEntry, Products: products,
	}
}

func (s *productSweep) appendProducts(products []simd.Product, row, col, otherRow, otherCol int) []simd.Product {
	for cell := col * s.signs; cell < (col+1)*s.signs; cell++ {
		for other := otherCol * s.signs; other < (otherCol+1)*s.signs; other++ {
			product := simd.NoProduct
			if s.rows[row].Peaceful(cell, &s.rows[otherRow], other) {
				product = simd.NewProduct(row, cell, otherRow, other)
			}
			products = append(products, product)
		}
	}
	return products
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
	s.leafTail, s.tallied = &s.tails[leaf], 0
	if size := s.lattice.goals * s.leafTail.Entries; len(s.table) < size {
		s.table = make([]uint32, size)
	}
	s.leafTail.Table = s.table
}

func (s *productSweep) add(nodes []uint64, list int) {
	f := s.finishes[list]
	s.tallied += len(nodes)
	s.tally.Add(s.leafTail, nodes, uint32(f.cols), s.endings[f.pairs.start:f.pairs.end])
}

func (s *productSweep) end(leaf int) {
	rowSets, goals, width := s.leaves()[leaf].next, s.lattice.goals, blocks.Padded(s.lattice.goals)
	// A node adds at most 1 to an entry for each of the entry's products.
	s.exact = s.exact && uint64(s.tallied)*uint64(s.leafTail.PerEntry) <= math.MaxUint32
	s.counts = resized(s.counts, len(rowSets)*width)
	for goal := range goals {
		line := s.table[goal*s.leafTail.Entries:][:len(rowSets)]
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
