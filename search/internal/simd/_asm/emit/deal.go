package emit

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Together is how many nodes are dealt at a time, all loaded before any is stored, since a
// store to a late address holds up the loads after it.
const Together = 4

// LoadNodes loads the nodes that are dealt together.
func LoadNodes(node Register) (values [Together]GPVirtual) {
	for i := range values {
		values[i] = GP64()
		MOVQ(At(node, 8*i), values[i])
	}
	return values
}

// DealMany writes the deal for 32 lanes or more, which keeps each lane's next slot on the stack.
func DealMany(name string, lanes int) {
	const vectorBytes = 32
	tagBits := bits.TrailingZeros(uint(lanes))
	firstSlots := GLOBL(name+"Slots", RODATA|NOPTR)
	for lane := range lanes {
		DATA(4*lane, U32(lane))
	}
	TEXT(name, NOSPLIT, "func(slots *uint64, nodes []uint64) (depth int)")
	slots := Argument("slots")
	node, last := SliceArgument("nodes", 8)
	end := OnStack(last)
	cursors, vector := AllocLocal(4*lanes), YMM()
	for offset := 0; offset < 4*lanes; offset += vectorBytes {
		VMOVDQU(firstSlots.Offset(offset), vector)
		VMOVDQU(vector, cursors.Offset(offset))
	}

	deal := func(from [Together]Mem) {
		var values, places [Together]GPVirtual
		for i := range values {
			values[i] = GP64()
			MOVQ(from[i], values[i])
		}
		for i, value := range values {
			lane, following := GP64(), GP32()
			places[i] = GP64()
			cursor := cursors.Idx(lane, 4)
			if lanes == 64 { // the highest byte is the tag and two zeros
				MOVBLZX(from[i].Offset(7), lane.As32())
				cursor.Scale = 1
			} else {
				RORXQ(U8(64-tagBits), value, lane)
				ANDL(U8(lanes-1), lane.As32())
			}
			MOVL(cursor, places[i].As32())
			LEAL(At(places[i], lanes), following)
			MOVL(following, cursor)
		}
		for i, value := range values {
			MOVQ(value, Indexed(slots, places[i], 8))
		}
	}

	// Neighbours often share a lane and wait for each other, so take a node from each quarter.
	quarter, three, stop := GP64(), GP64(), AllocLocal(8)
	Load(Param("nodes").Len(), quarter)
	DECQ(quarter)
	SHRQ(U8(2), quarter)
	JZ(LabelRef("last"))
	SHLQ(U8(3), quarter)
	LEAQ(Indexed(node, quarter, 1), three)
	MOVQ(three, stop)
	LEAQ(Indexed(quarter, quarter, 2), three)
	Label("quarters")
	deal([Together]Mem{At(node, 0), Indexed(node, quarter, 1), Indexed(node, quarter, 2), Indexed(node, three, 1)})
	Next("quarters", node, stop, 8)
	ADDQ(three, node)
	Label("last")
	deal([Together]Mem{At(node, 0), At(node, 8), At(node, 16), At(node, 24)})
	ADDQ(U8(8*Together), node)

	// The zeros after the list went to lane 0, and need no room.
	SUBQ(end, node)
	SHLQ(U8(tagBits-3), node)
	SUBL(node.As32(), cursors)
	highest := YMM()
	VPXOR(highest, highest, highest)
	for offset := 0; offset < 4*lanes; offset += vectorBytes {
		VPMAXUD(cursors.Offset(offset), highest, highest)
	}
	depth := Fold(highest, 4, VPMAXUD)
	SHRL(U8(tagBits), depth.As32())
	Store(depth, Return("depth"))
	VZEROUPPER()
	RET()
}

// Fold combines a vector's elements of the given size into its lowest.
func Fold(v VecVirtual, elementBytes int, combine func(...Op)) GPVirtual {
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
