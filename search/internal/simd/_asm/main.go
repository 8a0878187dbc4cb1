// This program writes the AVX2 steps that ../steps.go declares.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These follow ../tally.go and ../table.go.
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
	dealMany()
	dealFew()
	turn()
	freeCells()
	count(16, 64, add16)
	count(32, 32, add32)
	count(64, 32, add64)
	crossSum()
	prefetch()
	Generate()
}

func argument(name string) Register { return Load(Param(name), GP64()) }

// sliceArgument gives the start and the end of a slice.
func sliceArgument(name string, elementSize int) (start, end Register) {
	start, end = Load(Param(name).Base(), GP64()), Load(Param(name).Len(), GP64())
	IMUL3Q(Imm(uint64(elementSize)), end, end)
	ADDQ(start, end)
	return start, end
}

// next steps a pointer and repeats the loop while it is below the end.
func next(loop string, pointer, end Register, step int) {
	ADDQ(U32(step), pointer)
	CMPQ(pointer, end)
	JB(LabelRef(loop))
}

func at(base Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func indexed(base, index Register, scale uint8) Mem {
	return Mem{Base: base, Index: index, Scale: scale}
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
