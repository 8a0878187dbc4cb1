package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// crossSum takes a in blocks of 8 rows by 16 lanes, and turns the same block of b to match.
func crossSum() {
	const stride, weightsRow = 2 * vectorBytes, 64
	TEXT("crossSum", NOSPLIT, "func(a, b, weights *byte) (sum uint64, bitsSeen uint16)")
	a, b, weights, end := Argument("a"), Argument("b"), Argument("weights"), GP64()
	LEAQ(At(b, 64), end)
	total, seen, zero := zeroVector(), zeroVector(), zeroVector()

	Label("block")
	for half := range 2 {
		var v [8]VecVirtual
		for j := range v {
			v[j] = YMM()
			VBROADCASTI128(At(b, (16*half+j)*stride), v[j])
			VINSERTI128(U8(1), At(b, (16*half+8+j)*stride), v[j], v[j])
		}
		Interleave(v[:], 1, VPUNPCKLWD, VPUNPCKHWD)
		Interleave(v[:], 2, VPUNPCKLDQ, VPUNPCKHDQ)
		Interleave(v[:], 4, VPUNPCKLQDQ, VPUNPCKHQDQ)

		sum := zeroVector()
		for i, turned := range []int{0, 4, 2, 6, 1, 5, 3, 7} {
			counts := YMM()
			VMOVDQU(At(a, i*stride+half*vectorBytes), counts)
			VPOR(counts, seen, seen)
			VPOR(v[turned], seen, seen)
			weight := YMM()
			VPMOVZXBW(At(weights, i*weightsRow+16*half), weight)
			VPMULLW(weight, counts, counts)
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
	ADDQ(U32(8*weightsRow), weights)
	Next("block", b, end, 16)

	Store(Fold(total, 8, VPADDQ), Return("sum"))
	Store(Fold(seen, 2, func(ops ...Op) { VPOR(ops[0], ops[1], ops[2]) }).As16(), Return("bitsSeen"))
	VZEROUPPER()
	RET()
}

func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(start *byte, bytes int)")
	line, end := Argument("start"), Argument("bytes")
	ADDQ(line, end)
	Label("line")
	PREFETCHT0(At(line, 0))
	Next("line", line, end, 64)
	RET()
}
