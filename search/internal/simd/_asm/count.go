package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// bitCounts gives a vector that VPSHUFB can use to count the bits of a nibble.
func bitCounts(name string) VecVirtual {
	table, vector := GLOBL(name, RODATA|NOPTR), YMM()
	for nibble := range 16 {
		DATA(nibble, U8(bits.OnesCount(uint(nibble))))
	}
	VBROADCASTI128(table, vector)
	return vector
}

// count writes a step whose entries take 2^entryShift bytes, and which add updates
// from a count for each eight slots.
func count(name, counter string, entryShift int, add func(entry Mem, counts, zero VecVirtual)) {
	TEXT(name, NOSPLIT, "func(table *"+counter+", cells *byte, chunks int, rowPairs, colPairs []struct{})")
	bitsOf, lowNibble, zero := bitCounts(name+"Bits"), everyByte(name+"Nibble", 0x0F), zeroVector()
	rowPairsEnd, colPairsEnd := AllocLocal(8), AllocLocal(8)
	rowPair, end := sliceArgument("rowPairs", 16)
	MOVQ(end, rowPairsEnd)
	_, end = sliceArgument("colPairs", 8)
	MOVQ(end, colPairsEnd)
	span := argument("chunks")
	IMUL3Q(U32(chunkBytes), span, span)

	Label("rows")
	upper, lower, entries := argument("cells"), argument("cells"), argument("table")
	gap, field := GP32(), GP64()
	MOVL(at(rowPair, 0), field.As32())
	ADDQ(field, upper)
	MOVL(at(rowPair, 4), field.As32())
	ADDQ(field, lower)
	MOVL(at(rowPair, 8), gap)
	MOVL(at(rowPair, 12), field.As32())
	SHLQ(U8(entryShift), field)
	ADDQ(field, entries)
	colPair := Load(Param("colPairs").Base(), GP64())

	Label("columns")
	left, right, stop, counts := GP64(), GP64(), GP64(), zeroVector()
	CMPW(at(colPair, 4), gap.As16())
	JEQ(LabelRef("attacking"))
	MOVWLZX(at(colPair, 0), left.As32())
	MOVWLZX(at(colPair, 2), right.As32())
	LEAQ(indexed(left, span, 1), stop)

	Label("chunk")
	for _, corners := range [][2]Register{{left, right}, {right, left}} {
		low, high := YMM(), YMM()
		VMOVDQU(indexed(upper, corners[0], 1), low)
		VPAND(indexed(lower, corners[1], 1), low, low)
		VPSRLW(U8(4), low, high)
		for _, nibbles := range []VecVirtual{low, high} {
			VPAND(lowNibble, nibbles, nibbles)
			VPSHUFB(nibbles, bitsOf, nibbles)
		}
		VPADDB(high, low, low)
		VPADDB(low, counts, counts)
	}
	ADDQ(U32(chunkBytes), right)
	next("chunk", left, stop, chunkBytes)

	MOVWLZX(at(colPair, 6), field.As32())
	SHLQ(U8(entryShift), field)
	add(indexed(entries, field, 1), counts, zero)

	Label("attacking")
	ADDQ(U8(8), colPair)
	CMPQ(colPair, colPairsEnd)
	JB(LabelRef("columns"))
	ADDQ(U8(16), rowPair)
	CMPQ(rowPair, rowPairsEnd)
	JB(LabelRef("rows"))
	VZEROUPPER()
	RET()
}

func addNarrow(entry Mem, counts, zero VecVirtual) {
	for half, widen := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
		sum := YMM()
		widen(zero, counts, sum)
		VPADDUSW(entry.Offset(half*vectorBytes), sum, sum)
		VMOVDQU(sum, entry.Offset(half*vectorBytes))
	}
}

func addWide(entry Mem, counts, zero VecVirtual) {
	VPSADBW(zero, counts, counts)
	VPADDQ(entry, counts, counts)
	VMOVDQU(counts, entry)
}
