package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const groupBytes = 8 * vectorBytes

// turn transposes bytes within each eight vectors of the chunk, and then bits
// across the eights. The second half of work holds the result in between.
func turn() {
	TEXT("turn", NOSPLIT, "func(work *byte, chunk *uint64, bytes int)")
	work, chunk, end := argument("work"), argument("chunk"), GP64()
	between, zero := GP64(), zeroVector()
	LEAQ(at(work, 8*groupBytes), between)
	LEAQ(at(chunk, 8*groupBytes), end)

	Label("bytes")
	v := loadEight(chunk)
	for i := range v {
		VMOVDQU(zero, at(chunk, i*vectorBytes))
	}
	interleave(&v, 1, VPUNPCKLBW, VPUNPCKHBW)
	interleave(&v, 2, VPUNPCKLWD, VPUNPCKHWD)
	interleave(&v, 4, VPUNPCKLDQ, VPUNPCKHDQ)
	interleave(&v, 1, VPUNPCKLQDQ, VPUNPCKHQDQ)
	for i, byteOfNode := range []int{0, 1, 4, 5, 2, 3, 6, 7} {
		VMOVDQU(v[i], at(between, byteOfNode*groupBytes))
	}
	ADDQ(U8(vectorBytes), between)
	next("bytes", chunk, end, groupBytes)

	Load(Param("bytes"), end)
	SHLQ(U8(8), end)
	ADDQ(work, end)
	masks := map[int]VecVirtual{}
	for stage, mask := range []uint8{0x55, 0x33, 0x0F} {
		masks[1<<stage] = everyByte(fmt.Sprintf("swap%d", 1<<stage), mask)
	}
	Label("bits")
	LEAQ(at(work, 8*groupBytes), between)
	v = loadEight(between)
	for _, distance := range []int{1, 2, 4} {
		swapBits(&v, distance, masks[distance])
	}
	for i := range v {
		VMOVDQU(v[i], at(work, i*vectorBytes))
	}
	next("bits", work, end, groupBytes)
	VZEROUPPER()
	RET()
}

func loadEight(from Register) (v [8]VecVirtual) {
	for i := range v {
		v[i] = YMM()
		VMOVDQU(at(from, i*vectorBytes), v[i])
	}
	return v
}

func interleave(v *[8]VecVirtual, distance int, low, high func(...Op)) {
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
func swapBits(v *[8]VecVirtual, distance int, lowBits VecVirtual) {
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
	rising, falling, rest := GP64(), GP64(), GP64()
	MOVQ(at(row, 0), rising)
	MOVQ(at(row, 8), falling)
	ADDQ(diagonals, rising)
	ADDQ(diagonals, falling)
	MOVQ(cols, rest)

	Label("cell")
	col, free := GP64(), YMM()
	TZCNTQ(rest, col)
	VPBROADCASTD(indexed(row, col, 4).Offset(16), free)
	SHLQ(U8(5), col)
	VPAND(indexed(rising, col, 1), free, free)
	VPAND(indexed(falling, col, 1), free, free)
	VMOVDQU(free, indexed(cells, col, 1))
	BLSRQ(rest, rest)
	JNZ(LabelRef("cell"))

	ADDQ(U32(rowBytes), cells)
	next("row", row, end, rowSize)
	VZEROUPPER()
	RET()
}
