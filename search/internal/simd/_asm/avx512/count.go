package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// The table outgrows the near caches, so its lines are fetched this many column pairs early.
const pairsAhead = 4

const entryScale = vectorBytes / pairBytes

// counter is the registers of the count step. The row pairs are indexed from their
// end, and so are the entries of a line.
type counter struct {
	width
	colPair, rowPairsEnd                   GPVirtual
	colPairsEnd, lastColPair, firstRowPair Mem
	table, lineBytes, cells                Mem
}

// width is the instructions for counts of one size.
type width struct {
	bits                  int
	count, add, addOrStay func(...Op)
}

// count has a loop for each number of chunks.
func count(w width) {
	TEXT(fmt.Sprint("countWide", w.bits), NOSPLIT, "func(table *byte, lineBytes int, cells *byte, chunks int, rowPairs, colPairs []struct{})")
	c := counter{width: w, lineBytes: OnStack(Argument("lineBytes")), cells: OnStack(Argument("cells"))}
	rowPair, rowPairsEnd := SliceArgument("rowPairs", pairBytes)
	SUBQ(rowPairsEnd, rowPair)
	c.firstRowPair, c.rowPairsEnd = OnStack(rowPair), rowPairsEnd
	table := Argument("table")
	NEGQ(rowPair)
	LEAQ(Indexed(table, rowPair, entryScale), table)
	c.table = OnStack(table)

	// The pairs beyond the slice's length, if any, are the likeliest to come next.
	colPair, colPairsEnd := SliceArgument("colPairs", pairBytes)
	last := Load(Param("colPairs").Cap(), GP64())
	LEAQ(Indexed(colPair, last, pairBytes).Offset(-pairBytes), last)
	c.colPair, c.colPairsEnd, c.lastColPair = colPair, OnStack(colPairsEnd), OnStack(last)

	chunks := Argument("chunks")
	for count := 1; count < chunksAtOnce; count++ {
		CMPQ(chunks, U8(count))
		JEQ(LabelRef(fmt.Sprint("columns", count)))
	}
	for count := chunksAtOnce; count > 0; count-- {
		c.loops(count)
	}
}

// line gives the entries for a column pair.
func (c counter) line(colPair Register) GPVirtual {
	entries := GP64()
	MOVWLZX(At(colPair, 6), entries.As32())
	IMULQ(c.lineBytes, entries)
	ADDQ(c.table, entries)
	return entries
}

func (c counter) loops(chunks int) {
	label := func(name string) string { return fmt.Sprint(name, chunks) }
	Label(label("columns"))
	left, right, gap, soon, rowPair := GP64(), GP64(), GP64(), GP64(), GP64()
	for field, column := range []GPVirtual{left, right} {
		MOVWLZX(At(c.colPair, 2*field), column.As32())
		ADDQ(column, column)
		ADDQ(c.cells, column)
	}
	MOVWLZX(At(c.colPair, 4), gap.As32())
	LEAQ(At(c.colPair, pairsAhead*pairBytes), soon)
	CMPQ(soon, c.lastColPair)
	CMOVQHI(c.lastColPair, soon)
	entries, entriesSoon := c.line(c.colPair), c.line(soon)
	MOVQ(c.firstRowPair, rowPair)

	// Neighbouring pairs often have the same first row, whose cells then stay in registers.
	Label(label("first"))
	upper, pair := GP64(), Indexed(c.rowPairsEnd, rowPair, 1)
	MOVWLZX(pair, upper.As32())
	var held [2][]VecVirtual
	for side, column := range []Register{right, left} {
		for chunk := range chunks {
			held[side] = append(held[side], Wide(Indexed(column, upper, 2).Offset(chunk*chunkBytes)))
		}
	}

	Label(label("second"))
	PREFETCHT0(Indexed(entriesSoon, rowPair, entryScale))
	CMPW(pair.Offset(4), gap.As16())
	JEQ(LabelRef(label("attacking")))
	lower := GP64()
	MOVWLZX(pair.Offset(2), lower.As32())
	var counts VecVirtual
	for side, column := range []Register{left, right} {
		cell := GP64()
		LEAQ(Indexed(column, lower, 2), cell)
		for chunk, other := range held[side] {
			both := ZMM()
			VPANDD(At(cell, chunk*chunkBytes), other, both)
			c.count(both, both)
			if counts != nil {
				c.add(counts, both, both)
			}
			counts = both
		}
	}
	c.addOrStay(Indexed(entries, rowPair, entryScale), counts, counts)
	VMOVDQU64(counts, Indexed(entries, rowPair, entryScale))

	Label(label("attacking"))
	ADDQ(U8(pairBytes), rowPair)
	JZ(LabelRef(label("counted")))
	CMPW(pair, upper.As16())
	JEQ(LabelRef(label("second")))
	JMP(LabelRef(label("first")))
	Label(label("counted"))
	Next(label("columns"), c.colPair, c.colPairsEnd, pairBytes)
	VZEROUPPER()
	RET()
}
