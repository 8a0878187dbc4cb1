// This program writes the AVX2 steps that ../../declared.go declares.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../tally.go and ../../table.go.
const (
	vectorBytes  = 32
	rowBytes     = 16 * vectorBytes
	chunkBytes   = 16*rowBytes + 64
	chunksAtOnce = 8
	full32       = 1 << 31
	rowSize      = 16 + 16*4 // of a Row
)

func main() {
	ConstraintExpr("amd64,!purego")
	gather()
	DealMany("dealMany", 32)
	dealFew()
	turn()
	freeCells()
	count(16, 64, add16)
	count(32, 32, add32)
	count(64, 32, add64)
	pickCells()
	countProducts()
	turnSlices()
	spreadCells()
	countBundles()
	crossSum()
	prefetch()
	Generate()
}

func zeroVector() VecVirtual {
	zero := YMM()
	VPXOR(zero, zero, zero)
	return zero
}

// everyWord gives a vector with the same value in all of its 32-bit words.
func everyWord(name string, value uint32) VecVirtual {
	vector := YMM()
	VPBROADCASTD(ConstData(name, U32(value)), vector)
	return vector
}
