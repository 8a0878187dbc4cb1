package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// dealFew keeps the lanes' depths in one register, a byte each. They start above zero,
// so that the top bit of one is set when a further round could take it past 128.
func dealFew() {
	const start = Together - 1
	TEXT("dealFew", NOSPLIT, "func(slots *uint64, nodes []uint64, tagBits int) (depth, dealt int)")
	slots, depthShift := Argument("slots"), Argument("tagBits")
	node, end := SliceArgument("nodes", 8)
	depths, one, full, laneShift := GP64(), GP64(), AllocLocal(8), GP64()
	MOVQ(U64(0x8080808080808080), one)
	MOVQ(one, full)
	MOVQ(U32(1), one)
	MOVQ(U32(64-3), laneShift)
	SUBQ(depthShift, laneShift)
	ADDQ(U8(3), depthShift)
	MOVQ(U64(start*0x0101010101010101), depths)
	skipped := GP64()
	MOVQ(U32(start), skipped)
	SHLXQ(depthShift, skipped, skipped)
	SUBQ(skipped, slots)

	Label("nodes")
	for _, value := range LoadNodes(node) {
		lane, slot := GP64(), GP64() // both times 8
		SHRXQ(laneShift, value, lane)
		ANDL(U8(0x38), lane.As32())
		SHRXQ(lane, depths, slot)
		MOVBLZX(slot.As8(), slot.As32())
		SHLXQ(depthShift, slot, slot)
		ADDQ(lane, slot)
		MOVQ(value, Indexed(slots, slot, 1))
		SHLXQ(lane, one, lane)
		ADDQ(lane, depths)
	}
	ADDQ(U8(8*Together), node)
	CMPQ(node, end)
	JAE(LabelRef("all"))
	TESTQ(depths, full)
	JZ(LabelRef("nodes"))
	MOVQ(node, end)

	// The zeros after the list went to lane 0, and need no room.
	Label("all")
	SUBQ(end, node)
	SHRQ(U8(3), node)
	SUBQ(node, depths)
	SUBQ(Load(Param("nodes").Base(), GP64()), end)
	SHRQ(U8(3), end)
	Store(end, Return("dealt"))
	bytes := YMM()
	VMOVQ(depths, bytes.AsX())
	depth := Fold(bytes, 1, VPMAXUB)
	MOVBLZX(depth.As8(), depth.As32())
	SUBQ(U8(start), depth)
	Store(depth, Return("depth"))
	RET()
}
