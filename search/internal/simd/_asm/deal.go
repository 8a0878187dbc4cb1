package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Nodes are dealt this many at a time, all loaded before any is stored, since a
// store to a late address holds up the loads after it.
const together = 4

func loadNodes(node Register) (values [together]GPVirtual) {
	for i := range values {
		values[i] = GP64()
		MOVQ(at(node, 8*i), values[i])
	}
	return values
}

// dealMany keeps each lane's next slot on the stack.
func dealMany() {
	const lanes = 32
	firstSlots := GLOBL("firstSlots", RODATA|NOPTR)
	for lane := range lanes {
		DATA(4*lane, U32(lane))
	}
	TEXT("dealMany", NOSPLIT, "func(slots *uint64, nodes []uint64) (depth int)")
	slots := argument("slots")
	node, end := sliceArgument("nodes", 8)
	cursors, vector := AllocLocal(4*lanes), YMM()
	for offset := 0; offset < 4*lanes; offset += vectorBytes {
		VMOVDQU(firstSlots.Offset(offset), vector)
		VMOVDQU(vector, cursors.Offset(offset))
	}

	Label("nodes")
	values, places := loadNodes(node), [together]GPVirtual{}
	for i, value := range values {
		lane, following := GP64(), GP32()
		places[i] = GP64()
		RORXQ(U8(59), value, lane)
		ANDL(U8(lanes-1), lane.As32())
		MOVL(cursors.Idx(lane, 4), places[i].As32())
		LEAL(at(places[i], lanes), following)
		MOVL(following, cursors.Idx(lane, 4))
	}
	for i, value := range values {
		MOVQ(value, indexed(slots, places[i], 8))
	}
	next("nodes", node, end, 8*together)

	// The zeros after the list went to lane 0, and need no room.
	SUBQ(end, node)
	SHLQ(U8(2), node)
	SUBL(node.(GPVirtual).As32(), cursors)
	highest := zeroVector()
	for offset := 0; offset < 4*lanes; offset += vectorBytes {
		VPMAXUD(cursors.Offset(offset), highest, highest)
	}
	depth := fold(highest, 4, VPMAXUD)
	SHRL(U8(5), depth.As32())
	Store(depth, Return("depth"))
	VZEROUPPER()
	RET()
}

// dealFew keeps the lanes' depths in one register, a byte each. They start above zero,
// so that the top bit of one is set when a further round could take it past 128.
func dealFew() {
	const start = together - 1
	TEXT("dealFew", NOSPLIT, "func(slots *uint64, nodes []uint64, tagBits int) (depth, dealt int)")
	slots, depthShift := argument("slots"), argument("tagBits")
	node, end := sliceArgument("nodes", 8)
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
	for _, value := range loadNodes(node) {
		lane, slot := GP64(), GP64() // both times 8
		SHRXQ(laneShift, value, lane)
		ANDL(U8(0x38), lane.As32())
		SHRXQ(lane, depths, slot)
		MOVBLZX(slot.As8(), slot.As32())
		SHLXQ(depthShift, slot, slot)
		ADDQ(lane, slot)
		MOVQ(value, indexed(slots, slot, 1))
		SHLXQ(lane, one, lane)
		ADDQ(lane, depths)
	}
	ADDQ(U8(8*together), node)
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
	depth := fold(bytes, 1, VPMAXUB)
	MOVBLZX(depth.As8(), depth.As32())
	SUBQ(U8(start), depth)
	Store(depth, Return("depth"))
	RET()
}
