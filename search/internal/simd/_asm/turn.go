package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	groupBytes = 8 * vectorBytes // 32 slots
	groups     = 4               // in a chunk
)

// turn transposes bytes within each group of the chunk, and then bits across the
// groups. The second half of work holds the result in between.
func turn() {
	TEXT("turn", NOSPLIT, "func(work *byte, chunk *uint64, bytes int)")
	work, chunk, end := argument("work"), argument("chunk"), GP64()
	between, zero := GP64(), zeroVector()
	LEAQ(at(work, 64*vectorBytes), between)
	LEAQ(at(chunk, groups*groupBytes), end)

	Label("bytes")
	// In this order, a lane's slots end up in neighbouring bytes however many lanes there are.
	v := load(chunk, 0, 4, 2, 6, 1, 5, 3, 7)
	for i := range v {
		VMOVDQU(zero, at(chunk, i*vectorBytes))
	}
	interleave(v, 1, VPUNPCKLBW, VPUNPCKHBW)
	interleave(v, 2, VPUNPCKLWD, VPUNPCKHWD)
	interleave(v, 4, VPUNPCKLDQ, VPUNPCKHDQ)
	interleave(v, 1, VPUNPCKLQDQ, VPUNPCKHQDQ)
	for i, byteOfNode := range []int{0, 1, 4, 5, 2, 3, 6, 7} {
		VMOVDQU(v[i], at(between, byteOfNode*groups*vectorBytes))
	}
	ADDQ(U8(vectorBytes), between)
	next("bytes", chunk, end, groupBytes)

	Load(Param("bytes"), end)
	SHLQ(U8(8), end)
	ADDQ(work, end)
	LEAQ(at(work, 64*vectorBytes), between)
	ones, twos := everyWord("swapOnes", 0x55555555), everyWord("swapTwos", 0x33333333)
	Label("bits")
	v = load(between, 0, 1, 2, 3)
	swapBits(v, 1, ones)
	swapBits(v, 2, twos)
	for i := range v { // freeCells clears the high half of each byte
		VMOVDQU(v[i], at(work, i*vectorBytes))
		VPSRLW(U8(4), v[i], v[i])
		VMOVDQU(v[i], at(work, (i+groups)*vectorBytes))
	}
	ADDQ(U32(groups*vectorBytes), between)
	next("bits", work, end, 8*vectorBytes)
	VZEROUPPER()
	RET()
}

func load(from Register, places ...int) (v []VecVirtual) {
	for i, place := range places {
		v = append(v, YMM())
		VMOVDQU(at(from, place*vectorBytes), v[i])
	}
	return v
}

func interleave(v []VecVirtual, distance int, low, high func(...Op)) {
	for i := range v {
		if i&distance == 0 {
			first := YMM()
			low(v[i+distance], v[i], first)
			high(v[i+distance], v[i], v[i+distance])
			v[i] = first
		}
	}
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
	cells, diagonals, cols := argument("cells"), argument("diagonals"), argument("cols")
	row, end := sliceArgument("rows", rowSize)

	Label("row")
	rising, falling, rest, cell := GP64(), GP64(), GP64(), GP64()
	MOVQ(at(row, 0), rising)
	MOVQ(at(row, 8), falling)
	ADDQ(diagonals, rising)
	ADDQ(diagonals, falling)
	MOVQ(cols, rest)
	for place := range 16 {
		free := YMM()
		TZCNTQ(rest, cell)
		VPBROADCASTD(indexed(row, cell, 4).Offset(16), free)
		SHLL(U8(5), cell.As32())
		VPAND(indexed(rising, cell, 1), free, free)
		VPAND(indexed(falling, cell, 1), free, free)
		VMOVDQU(free, at(cells, place*vectorBytes))
		BLSRQ(rest, rest)
		JZ(LabelRef("done"))
	}
	Label("done")
	ADDQ(U32(rowBytes), cells)
	next("row", row, end, rowSize)
	VZEROUPPER()
	RET()
}
