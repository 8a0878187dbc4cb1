package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// crossSum takes a in blocks of 8 rows by 16 lanes, and turns the same block of b to match.
func crossSum() {
	const stride = 2 * vectorBytes
	TEXT("crossSum", NOSPLIT, "func(a, b, weights *byte) (sum uint64, bitsSeen uint16)")
	a, b, weights, end := argument("a"), argument("b"), argument("weights"), GP64()
	LEAQ(at(b, 64), end)
	total, seen, zero := zeroVector(), zeroVector(), zeroVector()

	Label("block")
	for half := range 2 {
		var v [8]VecVirtual
		for j := range v {
			v[j] = YMM()
			VBROADCASTI128(at(b, (16*half+j)*stride), v[j])
			VINSERTI128(U8(1), at(b, (16*half+8+j)*stride), v[j], v[j])
		}
		interleave(v[:], 1, VPUNPCKLWD, VPUNPCKHWD)
		interleave(v[:], 2, VPUNPCKLDQ, VPUNPCKHDQ)
		interleave(v[:], 4, VPUNPCKLQDQ, VPUNPCKHQDQ)

		sum := zeroVector()
		for i, turned := range []int{0, 4, 2, 6, 1, 5, 3, 7} {
			counts := YMM()
			VMOVDQU(at(a, i*stride+half*vectorBytes), counts)
			VPOR(counts, seen, seen)
			VPOR(v[turned], seen, seen)
			VPMULLW(at(weights, (2*i+half)*vectorBytes), counts, counts)
			VPMADDWD(v[turned], counts, counts)
			VPADDD(counts, sum, sum)
		}
		for _, widen := range []func(...Op){VPUNPCKLDQ, VPUNPCKHDQ} {
			wide := YMM()
			widen(zero, sum, wide)
			VPADDQ(wide, total, total)
		}
	}
	ADDQ(U32(8*stride), a)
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

func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(start *byte, bytes int)")
	line, end := argument("start"), argument("bytes")
	ADDQ(line, end)
	Label("line")
	PREFETCHT0(at(line, 0))
	next("line", line, end, 64)
	RET()
}
