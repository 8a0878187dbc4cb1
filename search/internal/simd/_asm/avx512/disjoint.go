package main

import (
	"fmt"
	"math/bits"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../disjoint.go.
const (
	groupBits, fewestGroups, mostGroups = 6, 5, 10

	tableBytes  = vectorBytes << groupBits // of a group
	vectorWords = vectorBytes / 8
)

func everyWord(argument string) VecVirtual {
	vector := ZMM()
	VPBROADCASTQ(Argument(argument), vector)
	return vector
}

// inRuns loads a slice of words four vectors at a time. Each comes with a mask of the lanes
// that lie in the slice, as an operand for an instruction, or with none if they all do.
func inRuns(slice string, use func(words VecVirtual, present ...Op)) {
	const vectors, runWords = 4, 4 * vectorWords
	word, left := GP64(), GP64()
	Load(Param(slice).Base(), word)
	Load(Param(slice).Len(), left)

	Label("run")
	CMPQ(left, U8(runWords))
	JBE(LabelRef("last"))
	for _, words := range loadVectors(word, vectors) {
		use(words)
	}
	ADDQ(U32(vectors*vectorBytes), word)
	SUBQ(U8(runWords), left)
	JMP(LabelRef("run"))

	Label("last")
	lanes := GP64()
	MOVQ(I32(-1), lanes)
	BZHIQ(left, lanes, lanes)
	for i := range vectors {
		words, present := ZMM(), K()
		KMOVB(lanes.As32(), present)
		SHRQ(U8(vectorWords), lanes)
		VMOVDQU64_Z(At(word, i*vectorBytes), present, words)
		use(words, present)
	}
}

// pack stores the chosen words, and whatever follows them in the vector. It returns how many were chosen.
func pack(words VecVirtual, chosen OpmaskVirtual, to Mem) GPVirtual {
	count := GP64()
	VPCOMPRESSQ(words, chosen, words) // Zen is slow to compress to memory, or with zeroing
	VMOVDQU64(words, to)
	KMOVB(chosen, count.As32())
	POPCNTL(count.As32(), count.As32())
	return count
}

func keepWords() {
	TEXT("keepWordsWide", NOSPLIT, "func(to *uint64, words []uint64, lacks, adds uint64) (kept int)")
	to, lacks, adds, kept := Argument("to"), everyWord("lacks"), everyWord("adds"), GP64()
	XORL(kept.As32(), kept.As32())
	inRuns("words", func(words VecVirtual, present ...Op) {
		chosen := K()
		VPTESTNMQ(slices.Concat([]Op{lacks, words}, present, []Op{chosen})...)
		VPORQ(adds, words, words)
		ADDQ(pack(words, chosen, Indexed(to, kept, 8)), kept)
	})
	Store(kept, Return("kept"))
	VZEROUPPER()
	RET()
}

func splitWords() {
	TEXT("splitWordsWide", NOSPLIT, "func(with *uint64, words []uint64, bit uint64) (without int)")
	word, end := SliceArgument("words", 8)
	front, with, bit, without := GP64(), Argument("with"), everyWord("bit"), GP64()
	MOVQ(word, front)
	XORL(without.As32(), without.As32())

	Label("vector")
	words, again, lacking, having := Wide(At(word, 0)), ZMM(), K(), K()
	VMOVDQA64(words, again)
	VPTESTNMQ(bit, words, lacking)
	VPTESTMQ(bit, words, having)
	ADDQ(pack(words, lacking, Indexed(front, without, 8)), without)
	LEAQ(Indexed(with, pack(again, having, At(with, 0)), 8), with)
	Next("vector", word, end, vectorBytes)
	Store(without, Return("without"))
	VZEROUPPER()
	RET()
}

// fold combines a vector's eight words, and returns the result.
func fold(words VecVirtual, combine func(...Op)) GPVirtual {
	for distance := vectorWords / 2; distance > 0; distance /= 2 {
		turned := ZMM()
		VALIGNQ(U8(distance), words, words, turned)
		combine(turned, words, words)
	}
	result := GP64()
	VMOVQ(words.AsX(), result)
	return result
}

func union() {
	TEXT("unionWide", NOSPLIT, "func(words []uint64) (bits uint64)")
	seen := WideZero()
	inRuns("words", func(words VecVirtual, _ ...Op) { VPORQ(words, seen, seen) })
	Store(fold(seen, VPORQ), Return("bits"))
	VZEROUPPER()
	RET()
}

func loadVectors(from GPVirtual, count int) []VecVirtual {
	v := make([]VecVirtual, count)
	for i := range v {
		v[i] = Wide(At(from, i*vectorBytes))
	}
	return v
}

// transposeBlock transposes a block's bytes, and then each byte's bits. Both shuffle the
// words, but alike for every bit, and their order does not matter.
func transposeBlock() {
	const byteBytes = 8 * vectorBytes // the rows of a byte's bits
	TEXT("transposeBlockWide", NOSPLIT, "func(byBit *byte, block *uint64)")
	byBit, between, block, end := Argument("byBit"), Argument("byBit"), Argument("block"), GP64()
	LEAQ(At(block, 8*byteBytes), end)

	Label("bytes")
	for byteOfWord, bytes := range TransposeBytes(loadVectors(block, 8)) {
		VMOVDQU64(bytes, At(between, byteOfWord*byteBytes))
	}
	ADDQ(U8(vectorBytes), between)
	Next("bytes", block, end, byteBytes)

	var lowBits []VecVirtual
	for _, pattern := range []U32{0x55555555, 0x33333333, 0x0F0F0F0F} {
		word, vector := GP32(), ZMM()
		MOVL(pattern, word)
		VPBROADCASTD(word, vector)
		lowBits = append(lowBits, vector)
	}
	LEAQ(At(byBit, 8*byteBytes), end)
	ADDQ(U32(byteBytes), byBit) // the lowest byte has no table
	Label("bits")
	v := loadVectors(byBit, 8)
	for round := range lowBits {
		swapBits(v, 1<<round, lowBits[round])
	}
	for i := range v {
		VMOVDQU64(v[i], At(byBit, i*vectorBytes))
	}
	Next("bits", byBit, end, byteBytes)
	VZEROUPPER()
	RET()
}

// tabulateGroups makes each row of a table from one for the group's lower three bits, and one for its upper three.
func tabulateGroups() {
	const half = 1 << (groupBits / 2)
	TEXT("tabulateGroupsWide", NOSPLIT, "func(tables, byBit *byte, groups []uint64)")
	table, byBit, zero := Argument("tables"), Argument("byBit"), WideZero()
	group, end := SliceArgument("groups", 8)

	Label("group")
	rest := GP64()
	MOVQ(At(group, 0), rest)
	rowsOfNextBits := func() []VecVirtual {
		rows := []VecVirtual{zero}
		for len(rows) < half {
			bit := GP64()
			TZCNTQ(rest, bit)
			BLSRQ(rest, rest)
			SHLL(U8(bits.TrailingZeros(vectorBytes)), bit.As32())
			for _, without := range rows {
				with := ZMM()
				VPORQ(Indexed(byBit, bit, 1), without, with)
				rows = append(rows, with)
			}
		}
		return rows
	}
	low, high := rowsOfNextBits(), rowsOfNextBits()
	for value := range 1 << groupBits {
		row := ZMM()
		VPORQ(high[value/half], low[value%half], row)
		VMOVDQU64(row, At(table, value*vectorBytes))
	}
	ADDQ(U32(tableBytes), table)
	Next("group", group, end, 8)
	VZEROUPPER()
	RET()
}

// countClashes has a loop for each number of groups. To turn a group's bits into a row's offset in one step,
// it extracts the word's lowest six bits too, having cleared them.
func countClashes() {
	const inRegisters, offsetBits = 8, vectorBytes - 1
	TEXT("countClashesWide", NOSPLIT, "func(tables *byte, groups, words []uint64) (clashes int)")
	tables, sum := Argument("tables"), WideZero()
	word, end := SliceArgument("words", 8)
	for groups := fewestGroups; groups <= mostGroups; groups++ {
		loop, next := fmt.Sprint("groups", groups), fmt.Sprint("over", groups)
		CMPQ(Load(Param("groups").Len(), GP64()), U8(groups))
		JA(LabelRef(next))
		masks, first := make([]Op, groups), Load(Param("groups").Base(), GP64())
		for i := groups - 1; i >= 0; i-- {
			mask := GP64()
			MOVQ(At(first, 8*i), mask)
			ORQ(U8(offsetBits), mask)
			if masks[i] = mask; i >= inRegisters {
				masks[i] = OnStack(mask)
			}
		}

		Label(loop)
		value, row := GP64(), ZMM()
		MOVQ(At(word, 0), value)
		ANDQ(I8(^offsetBits), value)
		for i, mask := range masks {
			offset := GP64()
			PEXTQ(mask, value, offset)
			if from := Indexed(tables, offset, 1).Offset(i * tableBytes); i == 0 {
				VMOVDQU64(from, row)
			} else {
				VPORQ(from, row, row)
			}
		}
		VPOPCNTQ(row, row)
		VPADDQ(row, sum, sum)
		Next(loop, word, end, 8)
		JMP(LabelRef("counted"))
		Label(next)
	}
	Label("counted")
	Store(fold(sum, VPADDQ), Return("clashes"))
	VZEROUPPER()
	RET()
}
