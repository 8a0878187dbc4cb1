//go:build !purego

package simd

//go:noescape
func tabulateClashes(tables, work *byte, block *uint64)

//go:noescape
func countClashes(tables *byte, words []uint64) (clashes int)

// sortByBit takes words in fours, and shifts each up by toTop to find its bit. Those without
// it stay at the front, and the others go just before spareEnd.
//
//go:noescape
func sortByBit(words []uint64, spareEnd *uint64, toTop int) (with int)
