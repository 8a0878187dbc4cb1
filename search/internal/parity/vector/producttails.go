package vector

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// layOutTails describes each leaf's last two rows to the vector steps.
func (s *productSweep) layOutTails() {
	s.bundled = s.Signs == 1 && s.steps.HasBundles()
	s.tails = slices.Grow(s.tails[:0], len(s.leaves()))[:len(s.leaves())]
	s.bundleTails = slices.Grow(s.bundleTails[:0], len(s.leaves()))[:len(s.leaves())]
	for i, leaf := range s.leaves() {
		if s.bundled {
			s.bundle(&s.bundleTails[i], leaf)
		} else {
			s.layOut(&s.tails[i], leaf)
		}
	}
}

func (s *productSweep) appendRows(rows []simd.PickedRow, leaf grid.Waypoint) []simd.PickedRow {
	for rest := s.TailRowsOf(leaf); rest != 0; rest &= rest - 1 {
		rows = append(rows, simd.NewPickedRow(rest.Outermost(), &s.Rows[rest.Outermost()], s.Diagonals))
	}
	return rows
}

// entriesOf is a leaf's row sets, in whole bundles.
func entriesOf(leaf grid.Waypoint) int {
	return (len(leaf.Next) + simd.ProductBundle - 1) &^ (simd.ProductBundle - 1)
}

func (s *productSweep) bundle(tail *simd.BundleTail, leaf grid.Waypoint) {
	bundles := append(tail.Bundles[:0], make([]simd.Bundle, entriesOf(leaf)/simd.ProductBundle)...)
	for i, index := range leaf.Next {
		last := s.GridRows[index] ^ leaf.Rows
		bundles[i/simd.ProductBundle].Set(i%simd.ProductBundle, [2]int{last.Innermost(), last.Outermost()}, s.Rows)
	}
	*tail = simd.BundleTail{Steps: s.steps, Diagonals: 2 * s.Diagonals, Rows: s.appendRows(tail.Rows[:0], leaf), Bundles: bundles}
}

// perEntry is how many products an entry has.
func (s *productSweep) perEntry() int { return 2 * s.Signs * s.Signs }

// layOut lists a leaf's products: each way for a pair of its rows to take a pair of columns.
func (s *productSweep) layOut(tail *simd.ProductTail, leaf grid.Waypoint) {
	rows, products := s.appendRows(tail.Rows[:0], leaf), tail.Products[:0]
	entries, perEntry := entriesOf(leaf), s.perEntry()
	for higher := range s.Lattice.Columns.Innermost() + 1 {
		for lower := range higher {
			for _, index := range leaf.Next {
				last := s.GridRows[index] ^ leaf.Rows
				products = s.appendProducts(products, last.Innermost(), lower, last.Outermost(), higher)
				products = s.appendProducts(products, last.Outermost(), lower, last.Innermost(), higher)
			}
			for range (entries - len(leaf.Next)) * perEntry {
				products = append(products, simd.NoProduct)
			}
		}
	}
	*tail = simd.ProductTail{
		Steps: s.steps, Diagonals: 2 * s.Diagonals, Rows: rows, Entries: entries, PerEntry: perEntry, Products: products,
	}
}

func (s *productSweep) appendProducts(products []simd.Product, row, col, otherRow, otherCol int) []simd.Product {
	for cell := col * s.Signs; cell < (col+1)*s.Signs; cell++ {
		for other := otherCol * s.Signs; other < (otherCol+1)*s.Signs; other++ {
			product := simd.NoProduct
			if s.Rows[row].Peaceful(cell, &s.Rows[otherRow], other) {
				product = simd.NewProduct(row, cell, otherRow, other)
			}
			products = append(products, product)
		}
	}
	return products
}
