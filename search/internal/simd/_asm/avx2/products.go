package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../products.go.
const (
	productChunks  = 7
	productBundle  = 4
	perEntry       = 8 // products; entries of 2 are counted in bundles
	productsAtOnce = 2
	cellBytes      = productChunks * vectorBytes
	productUnit    = 8
	productBytes   = 4
	endingBytes    = 8
	pickedRowCells = 24 * 4
	pickedRowBytes = pickedRowCells + 4
)

func pickCells() {
	TEXT("pickCells", NOSPLIT, "func(cells, diagonals *byte, rows []struct{}, cols, slotBits uint32)")
	cells, diagonals, cols, slots := Argument("cells"), Argument("diagonals"), Load(Param("cols"), GP32()), YMM()
	row, end := SliceArgument("rows", pickedRowBytes)
	VMOVD(Load(Param("slotBits"), GP32()), slots.AsX())
	VPBROADCASTD(slots.AsX(), slots)

	Label("row")
	rest, out := GP32(), GP64()
	MOVL(cols, rest)
	MOVL(At(row, pickedRowCells), out.As32())
	ADDQ(cells, out)
	Label("column")
	col, free := GP64(), YMM()
	TZCNTL(rest, col.As32())
	for family, sofar := range []VecVirtual{slots, free} {
		diagonal := GP64()
		MOVWLZX(Indexed(row, col, 4).Offset(2*family), diagonal.As32())
		VPAND(Indexed(diagonals, diagonal, 1), sofar, free)
	}
	IMUL3L(U32(cellBytes), col.As32(), col.As32())
	VMOVDQU(free, Indexed(out, col, 1))
	BLSRL(rest, rest)
	JNZ(LabelRef("column"))
	Next("row", row, end, pickedRowBytes)
	VZEROUPPER()
	RET()
}

// countProducts has a copy of its loops for each number of chunks.
func countProducts() {
	TEXT("countProducts", NOSPLIT, "func(table *uint32, products *uint32, cells *byte, chunks, entries, perEntry int, endings []uint64)")
	c := productCounter{bitsOf: YMM(), zero: zeroVector(), ones: everyWord(0x00010001)}
	VMOVDQU(nibbleBits(), c.bitsOf)
	c.table, c.products, c.cells = Argument("table"), OnStack(Argument("products")), Argument("cells")
	c.lineBytes = Argument("entries")
	SHLQ(U8(2), c.lineBytes)
	pairBytes := GP64()
	IMUL3Q(U8(perEntry), c.lineBytes, pairBytes) // a product is as large as an entry
	ending, end := SliceArgument("endings", endingBytes)
	c.ending, c.last, c.pairBytes = ending, OnStack(end), OnStack(pairBytes)
	c.prefetchLines()
	c.forEachLength(Argument("chunks"))
}

// productCounter is what the loops of countProducts share.
type productCounter struct {
	bitsOf, zero, ones              VecVirtual
	table, cells, lineBytes, ending GPVirtual
	products, pairBytes, last       Mem
}

// prefetchLines is needed because a list's lines lie far apart in a large table.
func (c productCounter) prefetchLines() {
	ending, line := GP64(), GP64()
	MOVQ(c.ending, ending)
	Label("prefetch")
	c.findLine(ending, line)
	PREFETCHT0(At(line, 0))
	PREFETCHT0(Indexed(line, c.lineBytes, 1).Offset(-1))
	Next("prefetch", ending, c.last, endingBytes)
}

func (c productCounter) findLine(ending, line GPVirtual) {
	MOVL(At(ending, 4), line.As32())
	IMULQ(c.lineBytes, line)
	ADDQ(c.table, line)
}

func (c productCounter) forEachLength(chunks GPVirtual) {
	label := func(name string, count int) string { return fmt.Sprintf("%s%d", name, count) }
	for count := 1; count < productChunks; count++ {
		CMPQ(chunks, U8(count))
		JEQ(LabelRef(label("ending", count)))
	}
	for count := productChunks; count > 0; count-- {
		Label(label("ending", count))
		product, entry, lineEnd := GP64(), GP64(), GP64()
		MOVWLZX(At(c.ending, 0), product.As32())
		IMULQ(c.pairBytes, product)
		ADDQ(c.products, product)
		c.findLine(c.ending, entry)
		LEAQ(Indexed(entry, c.lineBytes, 1), lineEnd)

		Label(label("bundle", count))
		var sums [productBundle]VecVirtual
		for i := range sums {
			sums[i] = c.sumEntry(product, count, label(fmt.Sprintf("entry%dof", i), count))
		}
		c.addBundle(sums, entry)
		Next(label("bundle", count), entry, lineEnd, 4*productBundle)
		Next(label("ending", count), c.ending, c.last, endingBytes)
		VZEROUPPER()
		RET()
	}
}

// sumEntry counts an entry's products in four quadwords, and steps past them.
func (c productCounter) sumEntry(product GPVirtual, chunks int, loop string) VecVirtual {
	sum, end := zeroVector(), GP64()
	LEAQ(At(product, perEntry*productBytes), end)
	Label(loop)
	for i := range productsAtOnce {
		first, second := GP64(), GP64()
		MOVWLZX(At(product, i*productBytes), first.As32())
		MOVWLZX(At(product, i*productBytes+2), second.As32())
		LEAQ(Indexed(c.cells, second, productUnit), second)
		for chunk := range chunks {
			both := YMM()
			VMOVDQU(Indexed(c.cells, first, productUnit).Offset(chunk*vectorBytes), both)
			VPAND(At(second, chunk*vectorBytes), both, both)
			VPSHUFB(both, c.bitsOf, both)
			VPADDB(both, sum, sum)
		}
	}
	Next(loop, product, end, productsAtOnce*productBytes)
	VPSADBW(c.zero, sum, sum)
	return sum
}

// addBundle adds up each of the sums, whose quadwords fit in 15 bits, into its own entry.
func (c productCounter) addBundle(sums [productBundle]VecVirtual, entries GPVirtual) {
	all, high := sums[0], XMM()
	VPACKUSDW(sums[1], all, all)
	VPACKUSDW(sums[3], sums[2], sums[2])
	VPACKUSDW(sums[2], all, all)
	VPMADDWD(c.ones, all, all)
	VEXTRACTI128(U8(1), all, high)
	VPADDD(At(entries, 0), high, high)
	VPADDD(all.AsX(), high, high)
	VMOVDQU(high, At(entries, 0))
}
