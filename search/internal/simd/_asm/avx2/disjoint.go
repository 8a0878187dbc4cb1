package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../disjoint.go.
const (
	clashGroups = 7
	tableBytes  = 256 * vectorBytes // of a group
)

// tabulateClashes transposes a block's bytes, and then each byte's bits. Both shuffle the
// words, but alike for every bit, and their order does not matter.
func tabulateClashes() {
	TEXT("tabulateClashes", NOSPLIT, "func(tables, work *byte, block *uint64)")
	table, work, block, end := Argument("tables"), Argument("work"), Argument("block"), GP64()
	between := GP64()
	MOVQ(work, between)
	LEAQ(At(block, 8*groupBytes), end)

	Label("bytes")
	v := load(block, 0, 1, 2, 3, 4, 5, 6, 7)
	Interleave(v, 1, VPUNPCKLBW, VPUNPCKHBW)
	Interleave(v, 2, VPUNPCKLWD, VPUNPCKHWD)
	Interleave(v, 4, VPUNPCKLDQ, VPUNPCKHDQ)
	Interleave(v, 1, VPUNPCKLQDQ, VPUNPCKHQDQ)
	for i, byteOfWord := range []int{0, 1, 4, 5, 2, 3, 6, 7} {
		VMOVDQU(v[i], At(between, byteOfWord*groupBytes))
	}
	ADDQ(U8(vectorBytes), between)
	Next("bytes", block, end, groupBytes)

	LEAQ(At(table, clashGroups*tableBytes), end)
	Label("group")
	ADDQ(U32(groupBytes), work) // the lowest byte has no table
	v = load(work, 0, 1, 2, 3, 4, 5, 6, 7)
	swapBits(v, 1, everyWord(0x55555555))
	swapBits(v, 2, everyWord(0x33333333))
	swapBits(v, 4, everyWord(0x0F0F0F0F))
	fillTable(table, v)
	Next("group", table, end, tableBytes)
	VZEROUPPER()
	RET()
}

// fillTable keeps the rows for the lowest three bits in registers.
func fillTable(table GPVirtual, byBit []VecVirtual) {
	const inRegisters = 8
	low := []VecVirtual{zeroVector()}
	for value := uint(1); value < inRegisters; value++ {
		low = append(low, YMM())
		VPOR(low[value&(value-1)], byBit[bits.TrailingZeros(value)], low[value])
	}
	for first := uint(0); first < 256; first += inRegisters {
		high := low[0]
		if first > 0 {
			high = YMM()
			VPOR(At(table, int(first&(first-1))*vectorBytes), byBit[bits.TrailingZeros(first)], high)
		}
		for i := range low {
			row := YMM()
			VPOR(high, low[i], row)
			VMOVDQU(row, At(table, (int(first)+i)*vectorBytes))
		}
	}
}

func countClashes() {
	TEXT("countClashes", NOSPLIT, "func(tables *byte, words []uint64) (clashes int)")
	tables := Argument("tables")
	word, end := SliceArgument("words", 8)
	bitsOf, nibbles, zero, sum := YMM(), everyWord(0x0F0F0F0F), zeroVector(), zeroVector()
	VMOVDQU(nibbleBits(), bitsOf)

	Label("word")
	value, low, high := GP64(), YMM(), YMM()
	MOVQ(At(word, 0), value)
	for group := range clashGroups {
		offset := GP64()
		RORXQ(U8(8*(group+1)-bits.TrailingZeros(vectorBytes)), value, offset)
		ANDL(U32(tableBytes-vectorBytes), offset.As32())
		if row := Indexed(tables, offset, 1).Offset(group * tableBytes); group == 0 {
			VMOVDQU(row, low)
		} else {
			VPOR(row, low, low)
		}
	}
	VPSRLW(U8(4), low, high)
	for _, half := range []VecVirtual{low, high} {
		VPAND(nibbles, half, half)
		VPSHUFB(half, bitsOf, half)
	}
	VPADDB(high, low, low)
	VPSADBW(zero, low, low)
	VPADDQ(low, sum, sum)
	Next("word", word, end, 8)

	upper, total := XMM(), GP64()
	VEXTRACTI128(U8(1), sum, upper)
	VPADDQ(sum.AsX(), upper, upper)
	VPSHUFD(U8(0xEE), upper, sum.AsX())
	VPADDQ(sum.AsX(), upper, upper)
	VMOVQ(upper, total)
	Store(total, Return("clashes"))
	VZEROUPPER()
	RET()
}

// sortByBit orders each four words with those that lack the bit first, and writes them to both sides.
func sortByBit() {
	orders := Bytes("byBit", 16*vectorBytes, func(i int) int {
		var sorted []int
		for has := range 2 {
			for word := range 4 {
				if i/vectorBytes>>word&1 == has {
					sorted = append(sorted, 2*word, 0, 0, 0, 2*word+1, 0, 0, 0)
				}
			}
		}
		return sorted[i%vectorBytes]
	})
	TEXT("sortByBit", NOSPLIT, "func(words []uint64, spareEnd *uint64, toTop int) (with int)")
	word, end := SliceArgument("words", 8)
	back, table, shift, with := Argument("spareEnd"), Address(orders), XMM(), GP64()
	VMOVQ(Argument("toTop"), shift)
	XORL(with.As32(), with.As32()) // counts downwards

	Label("four")
	four, order, mask, count := YMM(), YMM(), GP64(), GP64()
	VMOVDQU(At(word, 0), four)
	VPSLLQ(shift, four, order)
	VMOVMSKPD(order, mask.As32())
	POPCNTL(mask.As32(), count.As32())
	SHLL(U8(5), mask.As32())
	VMOVDQU(Indexed(table, mask, 1), order)
	VPERMD(four, order, four)
	VMOVDQU(four, Indexed(word, with, 8))
	VMOVDQU(four, Indexed(back, with, 8).Offset(-vectorBytes))
	SUBQ(count, with)
	Next("four", word, end, vectorBytes)
	NEGQ(with)
	Store(with, Return("with"))
	VZEROUPPER()
	RET()
}
