package main

import (
	"math/bits"
	"sync"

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
	for byteOfWord, bytes := range TransposeBytes(load(block, 0, 1, 2, 3, 4, 5, 6, 7)) {
		VMOVDQU(bytes, At(between, byteOfWord*groupBytes))
	}
	ADDQ(U8(vectorBytes), between)
	Next("bytes", block, end, groupBytes)

	LEAQ(At(table, clashGroups*tableBytes), end)
	Label("group")
	ADDQ(U32(groupBytes), work) // the lowest byte has no table
	v := load(work, 0, 1, 2, 3, 4, 5, 6, 7)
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

// chosenFirst has, for each choice among four words, the order that puts those first.
var chosenFirst = sync.OnceValue(func() Mem {
	return Bytes("chosenFirst", 16*vectorBytes, func(i int) int {
		var sorted []int
		for _, chosen := range []int{1, 0} {
			for word := range 4 {
				if i/vectorBytes>>word&1 == chosen {
					sorted = append(sorted, 2*word, 0, 0, 0, 2*word+1, 0, 0, 0)
				}
			}
		}
		return sorted[i%vectorBytes]
	})
})

func fourTimes(argument string) VecVirtual {
	vector := YMM()
	VMOVQ(Argument(argument), vector.AsX())
	VPBROADCASTQ(vector.AsX(), vector)
	return vector
}

// lacking marks the words that have none of some bits.
func lacking(words, bits, zero VecVirtual) VecVirtual {
	marks := YMM()
	VPAND(bits, words, marks)
	VPCMPEQQ(zero, marks, marks)
	return marks
}

// pack stores four words with the chosen ones first, and returns how many those are.
func pack(words VecVirtual, chosen, orders GPVirtual, to Mem) GPVirtual {
	offset, count, packed := GP64(), GP64(), YMM()
	IMUL3L(U8(vectorBytes), chosen.As32(), offset.As32())
	VMOVDQU(Indexed(orders, offset, 1), packed)
	VPERMD(words, packed, packed)
	VMOVDQU(packed, to)
	POPCNTL(chosen.As32(), count.As32())
	return count
}

func keepWords() {
	firstWords := Bytes("firstWords", 2*vectorBytes, func(i int) int { return i/vectorBytes - 1 })
	TEXT("keepWords", NOSPLIT, "func(to *uint64, words []uint64, lacks, adds uint64) (kept int)")
	word, end := SliceArgument("words", 8)
	to, orders, kept := Argument("to"), Address(chosenFirst()), GP64()
	lacks, adds, zero := fourTimes("lacks"), fourTimes("adds"), zeroVector()
	keep := func(words, marks VecVirtual) {
		chosen := GP64()
		VMOVMSKPD(marks, chosen.As32())
		VPOR(adds, words, words)
		ADDQ(pack(words, chosen, orders, Indexed(to, kept, 8)), kept)
	}
	XORL(kept.As32(), kept.As32())
	SUBQ(U8(vectorBytes), end)
	CMPQ(word, end)
	JGE(LabelRef("last"))

	Label("four")
	words := load(word, 0)[0]
	keep(words, lacking(words, lacks, zero))
	Next("four", word, end, vectorBytes)

	Label("last")
	absent, present := GP64(), YMM()
	MOVQ(word, absent)
	SUBQ(end, absent)
	VMOVDQU(Indexed(Address(firstWords), absent, 1), present)
	VPMASKMOVQ(At(word, 0), present, words)
	VPAND(lacking(words, lacks, zero), present, present)
	keep(words, present)
	Store(kept, Return("kept"))
	VZEROUPPER()
	RET()
}

func splitWords() {
	TEXT("splitWords", NOSPLIT, "func(with *uint64, words []uint64, bit uint64) (without int)")
	word, end := SliceArgument("words", 8)
	front, with, orders, without := GP64(), Argument("with"), Address(chosenFirst()), GP64()
	bit, zero := fourTimes("bit"), zeroVector()
	MOVQ(word, front)
	XORL(without.As32(), without.As32())

	Label("four")
	words, chosen := load(word, 0)[0], GP64()
	VMOVMSKPD(lacking(words, bit, zero), chosen.As32())
	ADDQ(pack(words, chosen, orders, Indexed(front, without, 8)), without)
	XORL(U8(0xF), chosen.As32())
	LEAQ(Indexed(with, pack(words, chosen, orders, At(with, 0)), 8), with)
	Next("four", word, end, vectorBytes)
	Store(without, Return("without"))
	VZEROUPPER()
	RET()
}
