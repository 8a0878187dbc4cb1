package main

import (
	"fmt"
	"math/bits"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../products.go.
const (
	productChunks  = 7
	productBundle  = 4
	fewestProducts = 2
	mostProducts   = 8
	cellBytes      = productChunks * vectorBytes
	productUnit    = 8
	productBytes   = 4
	endingBytes    = 8
	pickedRowCells = 24 * 4
	pickedRowBytes = pickedRowCells + 4
)

var nibbleBits = sync.OnceValue(func() Mem {
	return Bytes("productBits", vectorBytes, func(i int) int { return bits.OnesCount(uint(i % 16)) })
})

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

// countProducts has a copy of its loops for each number of chunks, and for each number of an entry's products.
func countProducts() {
	TEXT("countProducts", NOSPLIT, "func(table *uint32, products *uint32, cells *byte, chunks, entries, perEntry int, endings []uint64)")
	c := productCounter{bitsOf: YMM(), zero: zeroVector(), ones: everyWord("twoOnes", 0x00010001)}
	VMOVDQU(nibbleBits(), c.bitsOf)
	c.table, c.products, c.cells = Argument("table"), OnStack(Argument("products")), Argument("cells")
	c.lineBytes = Argument("entries")
	SHLQ(U8(2), c.lineBytes)
	perEntry, pairBytes := Argument("perEntry"), GP64()
	MOVQ(perEntry, pairBytes)
	IMULQ(c.lineBytes, pairBytes) // a product is as large as an entry
	ending, end := SliceArgument("endings", endingBytes)
	c.ending, c.last, c.pairBytes = ending, OnStack(end), OnStack(pairBytes)
	c.prefetchLines()

	chunks := Argument("chunks")
	CMPQ(perEntry, U8(fewestProducts))
	JNE(LabelRef("most"))
	c.forEachLength(chunks, fewestProducts)
	Label("most")
	c.forEachLength(chunks, mostProducts)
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

func (c productCounter) forEachLength(chunks GPVirtual, perEntry int) {
	label := func(name string, count int) string { return fmt.Sprintf("%s%dx%d", name, perEntry, count) }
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
			sums[i] = c.sumEntry(product, count, perEntry, label(fmt.Sprintf("entry%dof", i), count))
		}
		c.addBundle(sums, entry)
		Next(label("bundle", count), entry, lineEnd, 4*productBundle)
		Next(label("ending", count), c.ending, c.last, endingBytes)
		VZEROUPPER()
		RET()
	}
}

// sumEntry counts an entry's products in four quadwords, and steps past them.
func (c productCounter) sumEntry(product GPVirtual, chunks, perEntry int, loop string) VecVirtual {
	var sum VecVirtual
	end := GP64()
	if perEntry > fewestProducts {
		sum = zeroVector()
		LEAQ(At(product, perEntry*productBytes), end)
		Label(loop)
	}
	for i := range fewestProducts {
		first, second := GP64(), GP64()
		MOVWLZX(At(product, i*productBytes), first.As32())
		MOVWLZX(At(product, i*productBytes+2), second.As32())
		LEAQ(Indexed(c.cells, second, productUnit), second)
		for chunk := range chunks {
			both := YMM()
			VMOVDQU(Indexed(c.cells, first, productUnit).Offset(chunk*vectorBytes), both)
			VPAND(At(second, chunk*vectorBytes), both, both)
			VPSHUFB(both, c.bitsOf, both)
			if sum == nil {
				sum = both
			} else {
				VPADDB(both, sum, sum)
			}
		}
	}
	if perEntry > fewestProducts {
		Next(loop, product, end, fewestProducts*productBytes)
	} else {
		ADDQ(U8(fewestProducts*productBytes), product)
	}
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
