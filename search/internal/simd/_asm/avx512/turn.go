package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

const (
	depth      = 8 // of a chunk
	depthBytes = 8 * lanes
)

// turn makes a vector of each byte of the nodes at one depth, and then transposes bits
// across the depths. The second half of work holds the result in between.
func turn() {
	swapped := [2]Mem{
		Elements("otherByte", 1, func(i int) int { return i%16 ^ 1 }),
		Elements("otherWord", 1, func(i int) int { return i%16 ^ 2 }),
	}
	var lowBits [3]Mem
	for i, bits := range []int{0x55, 0x33, 0x0F} {
		lowBits[i] = Elements([]string{"lowBit", "lowTwo", "lowFour"}[i], 1, func(int) int { return bits })
	}
	TEXT("turnWide", NOSPLIT, "func(work *byte, chunk *uint64, bytes, slots int)")
	work, chunk, bytes, end, between := Argument("work"), Argument("chunk"), Argument("bytes"), GP64(), GP64()
	LEAQ(At(work, 64*vectorBytes), between)
	LEAQ(Indexed(chunk, Argument("slots"), 8), end)
	byByte, byWord, zero := newSwap(swapped[0], 0x5555555555555555), newSwap(swapped[1], 0x3333333333333333), WideZero()

	// Skipping the bytes that no node has takes a loop for each size.
	sizes := []struct {
		loop  string
		bytes int
	}{{"five", 5}, {"six", 6}, {"seven", 7}}
	for _, size := range sizes[:len(sizes)-1] {
		CMPQ(bytes, U8(size.bytes))
		JBE(LabelRef(size.loop))
	}
	for i := len(sizes) - 1; i >= 0; i-- {
		Label(sizes[i].loop)
		var v [8]VecVirtual
		for pair := range 4 {
			first := Wide(At(chunk, 2*pair*vectorBytes))
			second := Wide(At(chunk, (2*pair+1)*vectorBytes))
			for half, order := range []uint8{0x88, 0xDD} {
				place := 4*half + pair%2*2 + pair/2
				v[place] = ZMM()
				VSHUFPS(U8(order), second, first, v[place])
				VMOVDQU64(zero, At(chunk, (2*pair+half)*vectorBytes))
			}
		}
		for _, first := range []int{0, 1, 4, 5} {
			byWord.exchange(v[first], v[first+2], first&^1+2 < sizes[i].bytes)
		}
		for first := 0; first < sizes[i].bytes; first += 2 {
			byByte.exchange(v[first], v[first+1], first+1 < sizes[i].bytes)
		}
		for b := range sizes[i].bytes {
			VMOVDQU64(v[b], At(between, b*depth*vectorBytes))
		}
		ADDQ(U8(vectorBytes), between)
		Next(sizes[i].loop, chunk, end, depthBytes)
		if i > 0 {
			JMP(LabelRef("turned"))
		}
	}

	Label("turned")
	// The depths that were skipped hold what an earlier chunk left.
	depths, mask, live := Argument("slots"), GP32(), ZMM()
	ADDQ(U8(lanes-1), depths)
	SHRQ(U8(6), depths)
	MOVL(U32(0xFF), mask)
	BZHIL(depths.As32(), mask, mask)
	VPBROADCASTB(mask, live)
	SHLQ(U8(9), bytes)
	LEAQ(Indexed(work, bytes, 1), end)
	var keep [3]VecVirtual
	for i := range keep {
		keep[i] = Wide(lowBits[i])
	}
	Label("bits")
	var v [depth]VecVirtual
	for i := range v {
		v[i] = Wide(At(work, (64+i)*vectorBytes))
	}
	for round := range keep {
		swapBits(v[:], 1<<round, keep[round])
	}
	for i := range v {
		VPANDD(live, v[i], v[i])
		VMOVDQU64(v[i], At(work, i*vectorBytes))
	}
	Next("bits", work, end, 8*vectorBytes)
	VZEROUPPER()
	RET()
}

// swap exchanges the odd elements of one vector with the even ones of another.
type swap struct {
	neighbours VecVirtual
	even, odd  OpmaskVirtual
}

func newSwap(neighbours Mem, evenBytes uint64) swap {
	s, mask := swap{Wide(neighbours), K(), K()}, GP64()
	MOVQ(U64(evenBytes), mask)
	KMOVQ(mask, s.even)
	KNOTQ(s.even, s.odd)
	return s
}

func (s swap) exchange(first, second VecVirtual, needSecond bool) {
	old := ZMM()
	if needSecond {
		VMOVDQA64(first, old)
	}
	VPSHUFB(s.neighbours, second, s.odd, first)
	if needSecond {
		VPSHUFB(s.neighbours, old, s.even, second)
	}
}

// swapBits exchanges the high bits of each vector with the low bits of its partner.
func swapBits(v []VecVirtual, distance int, lowBits VecVirtual) {
	const firstIfSet, firstIfClear = 0xE4, 0xD8
	for i := range v {
		if i&distance == 0 {
			down, up := ZMM(), ZMM()
			VPSRLQ(U8(distance), v[i], down)
			VPSLLQ(U8(distance), v[i+distance], up)
			VPTERNLOGQ(U8(firstIfSet), lowBits, up, v[i])
			VPTERNLOGQ(U8(firstIfClear), lowBits, down, v[i+distance])
		}
	}
}

func freeCells() {
	const allThree = 0x80
	TEXT("freeCellsWide", NOSPLIT, "func(cells, diagonals *byte, rows []struct{}, cols uint64)")
	cells, diagonals, cols := Argument("cells"), Argument("diagonals"), Argument("cols")
	row, end := SliceArgument("rows", rowSize)

	Label("row")
	rising, falling, rest, cell := GP64(), GP64(), GP64(), GP64()
	MOVQ(At(row, 0), rising)
	MOVQ(At(row, 8), falling)
	LEAQ(Indexed(diagonals, rising, 2), rising)
	LEAQ(Indexed(diagonals, falling, 2), falling)
	MOVQ(cols, rest)
	for place := range 16 {
		free := ZMM()
		TZCNTQ(rest, cell)
		VPBROADCASTD(Indexed(row, cell, 4).Offset(16), free)
		SHLL(U8(6), cell.As32())
		VPTERNLOGD(U8(allThree), Indexed(rising, cell, 1), Wide(Indexed(falling, cell, 1)), free)
		VMOVDQU64(free, At(cells, place*vectorBytes))
		BLSRQ(rest, rest)
		JZ(LabelRef("done"))
	}
	Label("done")
	ADDQ(U32(rowBytes), cells)
	Next("row", row, end, rowSize)
	VZEROUPPER()
	RET()
}
