package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

const (
	pairBytes = 8 // of a RowPair or a ColumnPair
	// The table outgrows the near caches, so its lines are fetched this many column pairs early.
	pairsAhead = 4
)

// An adder updates an entry from a count in each byte.
type adder func(entry Mem, counts VecVirtual)

// counter is the registers of a count step. The row pairs are indexed from their
// end, and so are the entries of a line.
type counter struct {
	colPair, colPairsEnd, rowPairsEnd Register
	firstRowPair, lastColPair         Mem
	table, lineBytes, cells           Mem
	bitsOf                            VecVirtual
	entryScale                        uint8
	add                               adder
}

// count writes the step for counts of one width, with a loop for each number of chunks.
func count(width, entryBytes int, prepare func() adder) {
	name := fmt.Sprintf("count%d", width)
	TEXT(name, NOSPLIT, fmt.Sprintf("func(table *uint%d, lineBytes int, cells *byte, chunks int, rowPairs, colPairs []struct{})", width))
	c := counter{bitsOf: YMM(), entryScale: uint8(entryBytes / pairBytes), add: prepare()}
	VMOVDQU(nibbleBits(), c.bitsOf)
	c.lineBytes, c.cells = OnStack(Argument("lineBytes")), OnStack(Argument("cells"))

	rowPair, rowPairsEnd := SliceArgument("rowPairs", pairBytes)
	SUBQ(rowPairsEnd, rowPair)
	c.firstRowPair, c.rowPairsEnd = OnStack(rowPair), rowPairsEnd
	table := Argument("table")
	NEGQ(rowPair)
	LEAQ(Indexed(table, rowPair, c.entryScale), table)
	c.table = OnStack(table)

	// The pairs beyond the slice's length, if any, are the likeliest to come next.
	c.colPair, c.colPairsEnd = SliceArgument("colPairs", pairBytes)
	last := Load(Param("colPairs").Cap(), GP64())
	LEAQ(Indexed(c.colPair, last, pairBytes).Offset(-pairBytes), last)
	c.lastColPair = OnStack(last)

	chunks := Argument("chunks")
	for count := 1; count < chunksAtOnce; count++ {
		CMPQ(chunks, U8(count))
		JEQ(LabelRef(fmt.Sprintf("columns%d", count)))
	}
	for count := chunksAtOnce; count > 0; count-- {
		c.loops(count)
	}
}

// line gives the end of the entries for a column pair.
func (c counter) line(colPair Register) Register {
	end := GP64()
	MOVWLZX(At(colPair, 6), end.As32())
	IMULQ(c.lineBytes, end)
	ADDQ(c.table, end)
	return end
}

func (c counter) loops(chunks int) {
	label := func(name string) string { return fmt.Sprintf("%s%d", name, chunks) }
	Label(label("columns"))
	left, right, gap, soon, rowPair := GP64(), GP64(), GP64(), GP64(), GP64()
	for field, column := range []GPVirtual{left, right} {
		MOVWLZX(At(c.colPair, 2*field), column.As32())
		ADDQ(c.cells, column)
	}
	MOVWLZX(At(c.colPair, 4), gap.As32())
	LEAQ(At(c.colPair, pairsAhead*pairBytes), soon)
	CMPQ(soon, c.lastColPair)
	CMOVQHI(c.lastColPair, soon)
	entries, entriesSoon := c.line(c.colPair), c.line(soon)
	MOVQ(c.firstRowPair, rowPair)

	Label(label("rows"))
	upper, lower, pair := GP64(), GP64(), Indexed(c.rowPairsEnd, rowPair, 1)
	PREFETCHT0(Indexed(entriesSoon, rowPair, c.entryScale))
	CMPW(pair.Offset(4), gap.As16())
	JEQ(LabelRef(label("attacking")))
	MOVWLZX(pair, upper.As32())
	MOVWLZX(pair.Offset(2), lower.As32())
	var counts VecVirtual
	for chunk := range chunks {
		for _, corners := range [][2]Register{{left, right}, {right, left}} {
			both := YMM()
			VMOVDQU(Indexed(corners[0], upper, 1).Offset(chunk*chunkBytes), both)
			VPAND(Indexed(corners[1], lower, 1).Offset(chunk*chunkBytes), both, both)
			VPSHUFB(both, c.bitsOf, both)
			if counts != nil {
				VPADDB(counts, both, both)
			}
			counts = both
		}
	}
	c.add(Indexed(entries, rowPair, c.entryScale), counts)

	Label(label("attacking"))
	ADDQ(U8(pairBytes), rowPair)
	JNZ(LabelRef(label("rows")))
	Next(label("columns"), c.colPair, c.colPairsEnd, pairBytes)
	VZEROUPPER()
	RET()
}

func add16() adder {
	zero := zeroVector()
	return func(entry Mem, counts VecVirtual) {
		for half, widen := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
			sum := YMM()
			widen(zero, counts, sum)
			VPADDUSW(entry.Offset(half*vectorBytes), sum, sum)
			VMOVDQU(sum, entry.Offset(half*vectorBytes))
		}
	}
}

func add32() adder {
	bytes, words, full := everyWord(0x01010101), everyWord(0x00010001), everyWord(full32)
	return func(entry Mem, counts VecVirtual) {
		VPMADDUBSW(bytes, counts, counts)
		VPMADDWD(words, counts, counts)
		VPADDD(entry, counts, counts)
		VPMINUD(full, counts, counts)
		VMOVDQU(counts, entry)
	}
}

func add64() adder {
	zero := zeroVector()
	return func(entry Mem, counts VecVirtual) {
		VPSADBW(zero, counts, counts)
		VPADDQ(entry, counts, counts)
		VMOVDQU(counts, entry)
	}
}
