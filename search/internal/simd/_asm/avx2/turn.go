package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

const (
	groupBytes = 8 * vectorBytes // 32 slots
	groups     = 4               // in a chunk
)

// turn transposes bytes within each group of the chunk, and then bits across the
// groups. The second half of work holds the result in between.
func turn() {
	TEXT("turn", NOSPLIT, "func(work *byte, chunk *uint64, bytes, slots int)")
	work, chunk, end := Argument("work"), Argument("chunk"), GP64()
	between, zero := GP64(), zeroVector()
	LEAQ(At(work, 64*vectorBytes), between)
	LEAQ(At(chunk, groups*groupBytes), end)

	Label("bytes")
	// In this order, a lane's slots end up in neighbouring bytes however many lanes there are.
	v := load(chunk, 0, 4, 2, 6, 1, 5, 3, 7)
	for i := range v {
		VMOVDQU(zero, At(chunk, i*vectorBytes))
	}
	Interleave(v, 1, VPUNPCKLBW, VPUNPCKHBW)
	Interleave(v, 2, VPUNPCKLWD, VPUNPCKHWD)
	Interleave(v, 4, VPUNPCKLDQ, VPUNPCKHDQ)
	Interleave(v, 1, VPUNPCKLQDQ, VPUNPCKHQDQ)
	for i, byteOfNode := range []int{0, 1, 4, 5, 2, 3, 6, 7} {
		VMOVDQU(v[i], At(between, byteOfNode*groups*vectorBytes))
	}
	ADDQ(U8(vectorBytes), between)
	Next("bytes", chunk, end, groupBytes)

	turnBits(work)
}

// turnSlices gives each group two vectors of each slice.
func turnSlices() {
	pairs := Bytes("pairBytes", vectorBytes, func(i int) int { return i%2*8 + i%16/2 })
	TEXT("turnSlices", NOSPLIT, "func(work *byte, chunk *uint64, bytes int)")
	work, chunk, pairUp := Argument("work"), Argument("chunk"), YMM()
	VMOVDQU(pairs, pairUp)
	for group := range groups {
		first := 2 * group
		v := load(chunk, first, first+1, first+8, first+9, first+16, first+17, first+24, first+25)
		for i := range v {
			VPSHUFB(pairUp, v[i], v[i])
		}
		Interleave(v, 1, VPUNPCKLWD, VPUNPCKHWD)
		Interleave(v, 2, VPUNPCKLDQ, VPUNPCKHDQ)
		for i, firstByte := range []int{0, 4, 2, 6} {
			for odd, unpack := range []func(...Op){VPUNPCKLQDQ, VPUNPCKHQDQ} {
				bytes := YMM()
				unpack(v[i+4], v[i], bytes)
				VMOVDQU(bytes, At(work, (64+(firstByte+odd)*groups+group)*vectorBytes))
			}
		}
	}
	turnBits(work)
}

// turnBits ends a turn.
func turnBits(work GPVirtual) {
	end, between := Argument("bytes"), GP64()
	SHLQ(U8(8), end)
	ADDQ(work, end)
	LEAQ(At(work, 64*vectorBytes), between)
	ones, twos := everyWord(0x55555555), everyWord(0x33333333)
	Label("bits")
	v := load(between, 0, 1, 2, 3)
	swapBits(v, 1, ones)
	swapBits(v, 2, twos)
	for i := range v { // freeCells clears the high half of each byte
		VMOVDQU(v[i], At(work, i*vectorBytes))
		VPSRLW(U8(4), v[i], v[i])
		VMOVDQU(v[i], At(work, (i+groups)*vectorBytes))
	}
	ADDQ(U32(groups*vectorBytes), between)
	Next("bits", work, end, 8*vectorBytes)
	VZEROUPPER()
	RET()
}

func load(from Register, places ...int) (v []VecVirtual) {
	for i, place := range places {
		v = append(v, YMM())
		VMOVDQU(At(from, place*vectorBytes), v[i])
	}
	return v
}

// swapBits exchanges the high bits of each vector with the low bits of its partner.
func swapBits(v []VecVirtual, distance int, lowBits VecVirtual) {
	for i := range v {
		if i&distance == 0 {
			differ := YMM()
			VPSRLW(U8(distance), v[i], differ)
			VPXOR(v[i+distance], differ, differ)
			VPAND(lowBits, differ, differ)
			VPXOR(differ, v[i+distance], v[i+distance])
			VPSLLW(U8(distance), differ, differ)
			VPXOR(differ, v[i], v[i])
		}
	}
}

func freeCells() {
	TEXT("freeCells", NOSPLIT, "func(cells, diagonals *byte, rows []struct{}, cols uint64)")
	cells, diagonals, cols := Argument("cells"), Argument("diagonals"), Argument("cols")
	row, end := SliceArgument("rows", rowSize)

	Label("row")
	rising, falling, rest, cell := GP64(), GP64(), GP64(), GP64()
	MOVQ(At(row, 0), rising)
	MOVQ(At(row, 8), falling)
	ADDQ(diagonals, rising)
	ADDQ(diagonals, falling)
	MOVQ(cols, rest)
	for place := range 16 {
		free := YMM()
		TZCNTQ(rest, cell)
		VPBROADCASTD(Indexed(row, cell, 4).Offset(16), free)
		SHLL(U8(5), cell.As32())
		VPAND(Indexed(rising, cell, 1), free, free)
		VPAND(Indexed(falling, cell, 1), free, free)
		VMOVDQU(free, At(cells, place*vectorBytes))
		BLSRQ(rest, rest)
		JZ(LabelRef("done"))
	}
	Label("done")
	ADDQ(U32(rowBytes), cells)
	Next("row", row, end, rowSize)
	VZEROUPPER()
	RET()
}
