package parity

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// layOutTails describes each leaf's last two rows to the vector steps.
func (s *productSweep) layOutTails() {
	s.bundled = s.signs == 1 && s.steps.HasBundles()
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

func (s *productSweep) appendRows(rows []simd.PickedRow, leaf waypoint) []simd.PickedRow {
	for rest := s.tailRowsOf(leaf); rest != 0; rest &= rest - 1 {
		rows = append(rows, simd.NewPickedRow(rest.outermost(), &s.rows[rest.outermost()], s.diagonals))
	}
	return rows
}

// entriesOf is a leaf's row sets, in whole bundles.
func entriesOf(leaf waypoint) int {
	return (len(leaf.next) + simd.ProductBundle - 1) &^ (simd.ProductBundle - 1)
}

func (s *productSweep) bundle(tail *simd.BundleTail, leaf waypoint) {
	bundles := append(tail.Bundles[:0], make([]simd.Bundle, entriesOf(leaf)/simd.ProductBundle)...)
	for i, index := range leaf.next {
		last := s.gridRows[index] ^ leaf.rows
		bundles[i/simd.ProductBundle].Set(i%simd.ProductBundle, [2]int{last.innermost(), last.outermost()}, s.rows)
	}
	*tail = simd.BundleTail{Steps: s.steps, Diagonals: 2 * s.diagonals, Rows: s.appendRows(tail.Rows[:0], leaf), Bundles: bundles}
}

// perEntry is how many products an entry has.
func (s *productSweep) perEntry() int { return 2 * s.signs * s.signs }

// layOut lists a leaf's products: each way for a pair of its rows to take a pair of columns.
func (s *productSweep) layOut(tail *simd.ProductTail, leaf waypoint) {
	rows, products := s.appendRows(tail.Rows[:0], leaf), tail.Products[:0]
	entries, perEntry := entriesOf(leaf), s.perEntry()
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
