// This program writes the AVX-512 steps that ../../avx512_amd64.go declares.
package main

import (
	. "github.com/mmcloughlin/avo/build"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../simd.go and ../../tally.go.
const (
	block        = 16 // nodes
	lanes        = 64
	vectorBytes  = 64
	rowBytes     = 16 * vectorBytes
	chunkBytes   = 16*rowBytes + 64
	chunksAtOnce = 8
	rowSize      = 16 + 16*4 // of a Row
	pairBytes    = 8         // of a RowPair or a ColumnPair
)

func main() {
	ConstraintExpr("amd64,!purego")
	gather()
	DealMany("dealWide", lanes)
	turn()
	freeCells()
	count(width{8, VPOPCNTB, VPADDB, VPADDUSB})
	count(width{16, VPOPCNTW, VPADDW, VPADDUSW})
	crossSum()
	keepWords()
	splitWords()
	union()
	transposeBlock()
	tabulateGroups()
	countClashes()
	Generate()
}
