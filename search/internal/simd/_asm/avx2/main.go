// This program writes the AVX2 steps that ../../declared.go declares.
package main

import (
	"fmt"
	"math/bits"
	"sync"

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
	tabulateClashes()
	countClashes()
	keepWords()
	splitWords()
	prefetch()
	Generate()
}

func zeroVector() VecVirtual {
	zero := YMM()
	VPXOR(zero, zero, zero)
	return zero
}

// words has the constants that everyWord has declared.
var words = map[uint32]Mem{}

// everyWord gives a vector with the same value in all of its 32-bit words.
func everyWord(value uint32) VecVirtual {
	if _, declared := words[value]; !declared {
		words[value] = ConstData(fmt.Sprintf("word%08X", value), U32(value))
	}
	vector := YMM()
	VPBROADCASTD(words[value], vector)
	return vector
}

// nibbleBits is a vector with the number of bits in each nibble, for VPSHUFB.
var nibbleBits = sync.OnceValue(func() Mem {
	return Bytes("nibbleBits", vectorBytes, func(i int) int { return bits.OnesCount(uint(i % 16)) })
})
