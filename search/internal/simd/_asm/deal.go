package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// dealNarrow keeps each lane's depth in memory. It finds all the slots before it
// fills any, since a store to a late address would hold up the next depth's load.
func dealNarrow() {
	TEXT("dealNarrow", 0, "func(slots *uint64, nodes []uint64) int")
	slots, nodes, count := argument("slots"), Load(Param("nodes").Base(), GP64()), Load(Param("nodes").Len(), GP64())
	depths, places, zero := GP64(), GP64(), zeroVector()
	LEAQ(AllocLocal(4*vectorBytes), depths)
	LEAQ(AllocLocal(4*nodesAtOnce), places)
	for i := range 4 {
		VMOVDQU(zero, at(depths, i*vectorBytes))
	}
	index, value, depth, deepest := GP64(), GP64(), GP64(), GP64()
	XORQ(index, index)

	Label("find")
	lane := GP64()
	MOVQ(indexed(nodes, index, 8), lane)
	SHRQ(U8(59), lane)
	MOVL(indexed(depths, lane, 4), depth.As32())
	LEAL(indexed(depth, lane, 1), value.As32())
	MOVL(value.As32(), indexed(places, index, 4))
	ADDL(U8(32), depth.As32())
	MOVL(depth.As32(), indexed(depths, lane, 4))
	next("find", index, count, 1)

	XORQ(deepest, deepest)
	Label("fill")
	slot := GP64()
	MOVL(indexed(places, count, 4).Offset(-4), slot.As32())
	MOVQ(indexed(nodes, count, 8).Offset(-8), value)
	MOVQ(value, indexed(slots, slot, 8))
	CMPQ(slot, deepest)
	CMOVQCC(slot, deepest)
	DECQ(count)
	JNZ(LabelRef("fill"))

	SHRQ(U8(8), deepest)
	INCQ(deepest)
	Store(deepest, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// dealWide keeps the four lanes' next slots in one register, 16 bits each.
func dealWide() {
	TEXT("dealWide", NOSPLIT, "func(slots *uint64, nodes []uint64) int")
	slots := argument("slots")
	node, end := sliceArgument("nodes", 8)
	cursors, step := GP64(), GP64()
	MOVQ(U64(0x0003_0002_0001_0000), cursors)
	MOVQ(U32(4), step)

	Label("node")
	value, shift, slot, advance := GP64(), GP64(), GP64(), GP64()
	MOVQ(at(node, 0), value)
	RORXQ(U8(58), value, shift)
	ANDL(U8(0x30), shift.As32())
	SHRXQ(shift, cursors, slot)
	MOVWLZX(slot.As16(), slot.As32())
	MOVQ(value, indexed(slots, slot, 8))
	SHLXQ(shift, step, advance)
	ADDQ(advance, cursors)
	next("node", node, end, 8)

	deepest := GP64()
	MOVWLZX(cursors.As16(), deepest.As32())
	for range 3 {
		SHRQ(U8(16), cursors)
		MOVWLZX(cursors.As16(), slot.As32())
		CMPQ(slot, deepest)
		CMOVQHI(slot, deepest)
	}
	ADDQ(U32(252), deepest)
	SHRQ(U8(8), deepest)
	Store(deepest, ReturnIndex(0))
	RET()
}
