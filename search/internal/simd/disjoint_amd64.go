//go:build !purego

package simd

// keepWords and keepWordsWide may write a vector past the last word that they keep.
//
//go:noescape
func keepWords(to *uint64, words []uint64, lacks, adds uint64) (kept int)

//go:noescape
func keepWordsWide(to *uint64, words []uint64, lacks, adds uint64) (kept int)

// splitWords and splitWordsWide take one or more whole vectors, and need room for as many at with.
//
//go:noescape
func splitWords(with *uint64, words []uint64, bit uint64) (without int)

//go:noescape
func splitWordsWide(with *uint64, words []uint64, bit uint64) (without int)

//go:noescape
func tabulateClashes(tables, work *byte, block *uint64)

//go:noescape
func countClashes(tables *byte, words []uint64) (clashes int)

//go:noescape
func unionWide(words []uint64) (bits uint64)

//go:noescape
func transposeBlockWide(byBit *byte, block *uint64)

//go:noescape
func tabulateGroupsWide(tables, byBit *byte, groups []uint64)

//go:noescape
func countClashesWide(tables *byte, groups, words []uint64) (clashes int)
