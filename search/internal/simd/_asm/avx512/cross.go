package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// crossSum takes a in blocks of 16 rows, and turns the same block of b to match. The whole
// sum is at most 4096 * 8 * 255 * 255, which is under 2^31.
func crossSum() {
	const rows = 16
	lowBytes := Elements("lowBytes", 2, func(int) int { return 0xFF })
	TEXT("crossSumWide", NOSPLIT, "func(a, b, weights *byte) (sum uint64, full bool)")
	a, b, weights, end := Argument("a"), Argument("b"), Argument("weights"), GP64()
	LEAQ(At(b, lanes), end)
	total, highest, low := WideZero(), WideZero(), Wide(lowBytes)

	Label("block")
	var v [rows]VecVirtual
	for j := range v {
		v[j] = ZMM()
		VBROADCASTI32X4(At(b, j*vectorBytes), v[j])
		for quarter := 1; quarter < 4; quarter++ {
			VINSERTI32X4(U8(quarter), At(b, (quarter*rows+j)*vectorBytes), v[j], v[j])
		}
	}
	Interleave(v[:], 1, VPUNPCKLBW, VPUNPCKHBW)
	Interleave(v[:], 2, VPUNPCKLWD, VPUNPCKHWD)
	Interleave(v[:], 4, VPUNPCKLDQ, VPUNPCKHDQ)
	Interleave(v[:], 8, VPUNPCKLQDQ, VPUNPCKHQDQ)
	for i := range uint8(rows) {
		x, y, weight := Wide(At(a, int(i)*vectorBytes)), v[bits.Reverse8(i)>>4], Wide(At(weights, int(i)*vectorBytes))
		VPMAXUB(x, highest, highest)
		VPMAXUB(y, highest, highest)
		evenWeight, evenY := ZMM(), ZMM()
		VPANDD(low, weight, evenWeight)
		VPANDND(weight, low, weight)
		VPANDD(low, y, evenY)
		VPSRLW(U8(8), y, y)
		for _, half := range [][2]VecVirtual{{evenWeight, evenY}, {weight, y}} {
			VPMADDUBSW(half[0], x, half[0])
			VPMADDWD(half[1], half[0], half[0])
			VPADDD(half[0], total, total)
		}
	}
	ADDQ(U32(rows*vectorBytes), a)
	ADDQ(U32(rows*vectorBytes), weights)
	Next("block", b, end, rows)

	upper, stuck, full := YMM(), K(), GP8()
	VEXTRACTI64X4(U8(1), total, upper)
	VPADDD(total.AsY(), upper, upper)
	sum := GP64()
	MOVLQSX(Fold(upper, 4, VPADDD).As32(), sum)
	Store(sum, Return("sum"))
	VPTERNLOGD(U8(0xFF), low, low, low)
	VPCMPEQB(low, highest, stuck)
	KORTESTQ(stuck, stuck)
	SETNE(full)
	Store(full, Return("full"))
	VZEROUPPER()
	RET()
}
