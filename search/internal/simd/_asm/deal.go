package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// dealNarrow keeps each lane's depth in memory.
func dealNarrow() {
	TEXT("dealNarrow", NOSPLIT, "func(slots *uint64, nodes []uint64) int")
	slots := argument("slots")
	node, end := sliceArgument("nodes", 8)
	depths, zero := GP64(), zeroVector()
	LEAQ(AllocLocal(4*vectorBytes), depths)
	for i := range 4 {
		VMOVDQU(zero, at(depths, i*vectorBytes))
	}
	deepest := GP64()
	XORQ(deepest, deepest)

	Label("node")
	value, lane, depth, slot := GP64(), GP64(), GP64(), GP64()
	MOVQ(at(node, 0), value)
	MOVQ(value, lane)
	SHRQ(U8(59), lane)
	MOVL(indexed(depths, lane, 4), depth.As32())
	LEAQ(indexed(depth, lane, 1), slot)
	MOVQ(value, indexed(slots, slot, 8))
	ADDL(U8(32), depth.As32())
	MOVL(depth.As32(), indexed(depths, lane, 4))
	CMPQ(depth, deepest)
	CMOVQHI(depth, deepest)
	next("node", node, end, 8)

	ADDQ(U32(255), deepest)
	SHRQ(U8(8), deepest)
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
