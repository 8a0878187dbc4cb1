package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

var (
	oneBitEach = Elements("oneBitEach", 1, func(i int) int { return 1 << (i % 8) })
	byDiagonal = Elements("byDiagonal", 1, func(i int) int { return i/32*32 + i%4*8 + i/4%8 })
	noCells    = Elements("noCells", 1, func(int) int { return noCell })
	// emptySlots has a mask of a block's last slots, for each number of them.
	emptySlots = Bytes("emptySlots", 8*(blockNodes+1), func(i int) int { return -1 << (blockNodes - i/8) >> (i % 8 * 8) })
)

// A layout writes a block of nodes, given a vector for each byte. It says how much
// room a block takes, and a block that is at most half full.
type layout func(bytes int) (write func(out Register, block []VecVirtual), whole, half int)

func asBlocks(bytes int) (func(Register, []VecVirtual), int, int) {
	return func(out Register, block []VecVirtual) {
		for i, vector := range block {
			VMOVDQU64(vector, At(out, i*vectorBytes))
		}
	}, bytes * vectorBytes, bytes * vectorBytes
}

// asSlices transposes each byte's bits: an affine transform turns each eight nodes, and a
// permutation joins the eights. The first four bytes hold one family, and the last four the other.
func asSlices(bytes int) (func(Register, []VecVirtual), int, int) {
	bits, order := Wide(oneBitEach), Wide(byDiagonal)
	return func(out Register, block []VecVirtual) {
		for i, vector := range block {
			VGF2P8AFFINEQB(U8(0), vector, bits, vector)
			VPERMB(vector, order, vector)
			for family, place := range []int{i, i - (bytes - 4)} {
				if place >= 0 && place < 4 {
					to := At(out, family*sliceBytes/2+place*vectorBytes/2)
					VMOVDQU64(vector.AsY(), to)
					VEXTRACTI64X4(U8(1), vector, to.Offset(sliceBytes))
				}
			}
		}
	}, 2 * sliceBytes, sliceBytes
}

const errandsAhead = 96

// pack builds each block in registers. An errand's nodes go to the slots from the first
// empty one on, and the next errand overwrites what lies beyond them.
func pack(name string, bytes int, prepare layout) {
	TEXT(fmt.Sprint(name, bytes), NOSPLIT, "func(out *byte, start int, lists *uint64, nodes, row, picks *byte, kept, errands *uint32, first int, ends []uint32) (end int)")
	write, whole, half := prepare(bytes)
	out := Argument("out")
	origin := OnStack(out)
	ADDQ(Argument("start"), out)
	row := Argument("row")
	var clears, block []VecVirtual
	for i := range bytes {
		clears, block = append(clears, Wide(At(row, i*vectorBytes))), append(block, WideZero())
	}
	cells, nodes, picks, kept, errand := WideZero(), Argument("nodes"), Argument("picks"), Argument("kept"), Argument("errands")
	errands, lists := OnStack(errand), OnStack(Argument("lists"))
	first := Argument("first")
	LEAQ(Indexed(errand, first, errandBytes), errand)
	SUBQ(errand, kept)
	end, endsEnd := SliceArgument("ends", 4)
	nextEnd, lastEnd, listStart := OnStack(end), OnStack(endsEnd), AllocLocal(8)
	masks, none := Address(emptySlots), Wide(noCells)
	flush := func() {
		children := make([]VecVirtual, bytes)
		for i := range children {
			children[i] = ZMM()
			VPERMB(clears[i], cells, children[i])
			VPANDD(block[i], children[i], children[i])
		}
		write(out, children)
	}

	Label("list")
	room, listEnd, slots := GP64(), GP64(), K()
	MOVQ(out, listStart)
	MOVQ(nextEnd, listEnd)
	MOVL(At(listEnd, 0), listEnd.As32())
	SHLQ(U8(3), listEnd)
	ADDQ(errands, listEnd)
	MOVL(U32(blockNodes), room.As32())
	CMPQ(errand, listEnd)
	JAE(LabelRef("listed"))

	Label("errand")
	soon := GP64()
	MOVL(At(errand, errandsAhead*errandBytes), soon.As32())
	ADDQ(nodes, soon)
	for i := range bytes {
		PREFETCHT1(At(soon, i*vectorBytes))
	}
	in := GP64()
	MOVL(At(errand, 0), in.As32())
	ADDQ(nodes, in)
	KMOVQ(Indexed(masks, room, 8), slots)
	pick := Wide(Indexed(picks, room, 1).Offset(-blockNodes))
	for i := range block {
		VPERMB(At(in, i*vectorBytes), pick, slots, block[i])
	}
	VPBROADCASTB(At(errand, 4), slots, cells)
	count := GP64()
	POPCNTQ(Indexed(errand, kept, 1), count)
	SUBQ(count, room)
	JLE(LabelRef("full"))
	Label("packed")
	ADDQ(U8(vectorBytes), picks)
	Next("errand", errand, listEnd, errandBytes)

	CMPL(room.As32(), U8(blockNodes))
	JZ(LabelRef("listed"))
	KMOVQ(Indexed(masks, room, 8), slots)
	VMOVDQU8(none, slots, cells)
	flush()
	if half < whole {
		SHRL(U8(5), room.As32())
		IMUL3L(U32(half), room.As32(), room.As32())
		SUBQ(room, out)
	}
	ADDQ(U32(whole), out)

	Label("listed")
	list, start, size := GP64(), GP64(), GP64()
	MOVQ(lists, list)
	MOVQ(listStart, start)
	MOVQ(out, size)
	SUBQ(start, size)
	SUBQ(origin, start)
	// The size is a multiple of half, so multiplying by a rounded-up inverse divides it.
	IMUL3Q(U32((1<<32+half-1)/half), size, size)
	SHRQ(U8(32), size)
	MOVL(start.As32(), At(list, 0))
	MOVL(size.As32(), At(list, 4))
	ADDQ(U8(listBytes), list)
	MOVQ(list, lists)
	MOVQ(nextEnd, list)
	ADDQ(U8(4), list)
	MOVQ(list, nextEnd)
	CMPQ(list, lastEnd)
	JB(LabelRef("list"))
	SUBQ(origin, out)
	Store(out, Return("end"))
	VZEROUPPER()
	RET()

	Label("full")
	flush()
	ADDQ(U32(whole), out)
	ADDQ(room, count)
	VMOVDQU64(Indexed(picks, count, 1), pick)
	ADDQ(U8(blockNodes), room)
	for i := range block {
		VPERMB(At(in, i*vectorBytes), pick, block[i])
	}
	VPBROADCASTB(At(errand, 4), cells)
	JMP(LabelRef("packed"))
}
