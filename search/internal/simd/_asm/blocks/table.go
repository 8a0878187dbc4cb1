package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

const lanes = 8

var (
	evens = Elements("evens", 4, func(i int) int { return 2 * i })
	odds  = Elements("odds", 4, func(i int) int { return 2*i + 1 })
)

// drain transposes 16 lines at a time. Each round sorts the counts by one more bit of their lane.
func drain() {
	TEXT("drain", NOSPLIT, "func(out, table *uint32, lines int)")
	out, table, stride, end := Argument("out"), Argument("table"), Argument("lines"), GP64()
	SHLQ(U8(2), stride)
	LEAQ(Indexed(out, stride, 1), end)
	orders, zero := [2]VecVirtual{Wide(evens), Wide(odds)}, WideZero()

	Label("lines")
	var v [lanes]VecVirtual
	for i := range v {
		from := At(table, i*vectorBytes)
		v[i] = Wide(from)
		VMOVDQU64(zero, from)
	}
	for range 3 {
		var sorted [lanes]VecVirtual
		for i := range sorted {
			sorted[i] = ZMM()
			VMOVDQA64(v[i%4*2], sorted[i])
			VPERMT2D(v[i%4*2+1], orders[i/4], sorted[i])
		}
		v = sorted
	}
	to := GP64()
	MOVQ(out, to)
	for _, counts := range v {
		VMOVDQU64(counts, At(to, 0))
		ADDQ(stride, to)
	}
	ADDQ(U32(lanes*vectorBytes), table)
	Next("lines", out, end, vectorBytes)
	VZEROUPPER()
	RET()
}

// dot sums the products modulo 2^64, and their upper halves apart.
func dot() {
	TEXT("dot", NOSPLIT, "func(wrapped, upper *[8]uint64, a, doubled *uint32, b []uint32)")
	a, doubled := Argument("a"), Argument("doubled")
	b, end := SliceArgument("b", 4)
	wrapped, upper := WideZero(), WideZero()
	SUBQ(b, a)
	SUBQ(b, doubled)

	Label("counts")
	x, y := Wide(Indexed(b, a, 1)), Wide(At(b, 0))
	VPSLLVD(Indexed(b, doubled, 1), y, y)
	for half := range 2 {
		if half == 1 {
			VPSRLQ(U8(32), x, x)
			VPSRLQ(U8(32), y, y)
		}
		product := ZMM()
		VPMULUDQ(x, y, product)
		VPADDQ(product, wrapped, wrapped)
		VPSRLQ(U8(32), product, product)
		VPADDQ(product, upper, upper)
	}
	Next("counts", b, end, vectorBytes)
	VMOVDQU64(wrapped, At(Argument("wrapped"), 0))
	VMOVDQU64(upper, At(Argument("upper"), 0))
	VZEROUPPER()
	RET()
}
