// This program writes the AVX2 steps that ../steps.go declares.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These follow ../tally.go.
const (
	vectorBytes = 32
	rowBytes    = 16 * vectorBytes
	chunkBytes  = 16*rowBytes + 64
	nodesAtOnce = 4096
	rowSize     = 16 + 16*4 // of a Row
)

func main() {
	ConstraintExpr("amd64,!purego")
	gather()
	dealNarrow()
	dealWide()
	turn()
	freeCells()
	count("countNarrow", "uint16", 6, addNarrow)
	count("countWide", "uint64", 5, addWide)
	crossSum()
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

// everyByte gives a vector with the same value in all of its bytes.
func everyByte(name string, value uint8) VecVirtual {
	vector := YMM()
	VPBROADCASTD(ConstData(name, U32(uint32(value)*0x01010101)), vector)
	return vector
}
