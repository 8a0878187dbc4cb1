package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../products.go.
const (
	productChunks  = 7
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
	nibbleBits := Bytes("productBits", vectorBytes, func(i int) int { return bits.OnesCount(uint(i % 16)) })
	TEXT("countProducts", NOSPLIT, "func(table *[4]uint64, products *uint32, cells *byte, chunks, entries, perEntry int, endings []uint64)")
	bitsOf, zero := YMM(), zeroVector()
	VMOVDQU(nibbleBits, bitsOf)
	table, products, cells := OnStack(Argument("table")), OnStack(Argument("products")), Argument("cells")
	lineBytes, entryProducts, pairProducts := Argument("entries"), Argument("perEntry"), GP64()
	SHLQ(U8(2), entryProducts)
	MOVQ(entryProducts, pairProducts)
	IMULQ(lineBytes, pairProducts)
	SHLQ(U8(5), lineBytes)
	ending, end := SliceArgument("endings", endingBytes)
	pairBytes, last := OnStack(pairProducts), OnStack(end)

	chunks := Argument("chunks")
	for count := 1; count < productChunks; count++ {
		CMPQ(chunks, U8(count))
		JEQ(LabelRef(fmt.Sprint("ending", count)))
	}
	for count := productChunks; count > 0; count-- {
		label := func(name string) string { return fmt.Sprint(name, count) }
		Label(label("ending"))
		product, entry, lineEnd := GP64(), GP64(), GP64()
		MOVL(At(ending, 0), product.As32())
		IMULQ(pairBytes, product)
		ADDQ(products, product)
		MOVL(At(ending, 4), entry.As32())
		IMULQ(lineBytes, entry)
		ADDQ(table, entry)
		LEAQ(Indexed(entry, lineBytes, 1), lineEnd)

		Label(label("entry"))
		productsEnd, sums := GP64(), [2]VecVirtual{zeroVector(), zeroVector()}
		LEAQ(Indexed(product, entryProducts, 1), productsEnd)
		Label(label("products"))
		for i, sum := range sums {
			pair := [2]GPVirtual{GP64(), GP64()}
			for j, cell := range pair {
				MOVWLZX(At(product, i*productBytes+2*j), cell.As32())
				LEAQ(Indexed(cells, cell, productUnit), cell)
			}
			for chunk := range count {
				both := YMM()
				VMOVDQU(At(pair[0], chunk*vectorBytes), both)
				VPAND(At(pair[1], chunk*vectorBytes), both, both)
				VPSHUFB(both, bitsOf, both)
				VPADDB(both, sum, sum)
			}
		}
		Next(label("products"), product, productsEnd, 2*productBytes)
		VPADDB(sums[1], sums[0], sums[0])
		VPSADBW(zero, sums[0], sums[0])
		VPADDQ(At(entry, 0), sums[0], sums[0])
		VMOVDQU(sums[0], At(entry, 0))
		Next(label("entry"), entry, lineEnd, vectorBytes)
		Next(label("ending"), ending, last, endingBytes)
		VZEROUPPER()
		RET()
	}
}
