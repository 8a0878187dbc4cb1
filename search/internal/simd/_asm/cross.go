package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// crossSum takes a in blocks of 8 rows by 16 lanes, and turns the same block of b to match.
func crossSum() {
	TEXT("crossSum", NOSPLIT, "func(a, b []uint16, stride int, weights *byte) (sum uint64, bitsSeen uint16)")
	a, b := Load(Param("a").Base(), GP64()), Load(Param("b").Base(), GP64())
	stride, weights, end, eightRows := argument("stride"), argument("weights"), GP64(), GP64()
	SHLQ(U8(1), stride)
	IMUL3Q(U8(8), stride, eightRows)
	LEAQ(at(b, 64), end)
	total, seen, zero := zeroVector(), zeroVector(), zeroVector()

	Label("block")
	rowOfB := GP64()
	MOVQ(b, rowOfB)
	for half := range 2 {
		var v [8]VecVirtual
		for j := range v {
			v[j] = YMM()
			VBROADCASTI128(at(rowOfB, 0), v[j])
			VINSERTI128(U8(1), indexed(rowOfB, eightRows, 1), v[j], v[j])
			ADDQ(stride, rowOfB)
		}
		ADDQ(eightRows, rowOfB)
		interleave(&v, 1, VPUNPCKLWD, VPUNPCKHWD)
		interleave(&v, 2, VPUNPCKLDQ, VPUNPCKHDQ)
		interleave(&v, 4, VPUNPCKLQDQ, VPUNPCKHQDQ)

		rowOfA, sum := GP64(), zeroVector()
		MOVQ(a, rowOfA)
		for i, turned := range []int{0, 4, 2, 6, 1, 5, 3, 7} {
			counts := YMM()
			VMOVDQU(at(rowOfA, half*vectorBytes), counts)
			VPOR(counts, seen, seen)
			VPOR(v[turned], seen, seen)
			VPMULLW(at(weights, (2*i+half)*vectorBytes), counts, counts)
			VPMADDWD(v[turned], counts, counts)
			VPADDD(counts, sum, sum)
			ADDQ(stride, rowOfA)
		}
		for _, widen := range []func(...Op){VPUNPCKLDQ, VPUNPCKHDQ} {
			wide := YMM()
			widen(zero, sum, wide)
			VPADDQ(wide, total, total)
		}
	}
	ADDQ(eightRows, a)
	ADDQ(U32(16*vectorBytes), weights)
	next("block", b, end, 16)

	Store(fold(total, 8, VPADDQ), Return("sum"))
	Store(fold(seen, 2, func(ops ...Op) { VPOR(ops[0], ops[1], ops[2]) }).As16(), Return("bitsSeen"))
	VZEROUPPER()
	RET()
}

// fold combines a vector's elements of the given size into its lowest.
func fold(v VecVirtual, elementBytes int, combine func(...Op)) GPVirtual {
	other, lowest := XMM(), GP64()
	VEXTRACTI128(U8(1), v, other)
	combine(other, v.AsX(), v.AsX())
	for shift := 8; shift >= elementBytes; shift /= 2 {
		VPSRLDQ(U8(shift), v.AsX(), other)
		combine(other, v.AsX(), v.AsX())
	}
	VMOVQ(v.AsX(), lowest)
	return lowest
}
