package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// plan writes eight errands at a time, however few a source has, which spares a missed branch for most.
func plan() {
	const together = 8
	ascending := Elements("blockNumbers", 8, func(i int) int { return i })
	TEXT("plan", NOSPLIT, "func(errands, ends *uint32, lists *uint64, sources []uint64, perList, blockBytes, enough int) (planned int)")
	errands, ends, lists := Argument("errands"), Argument("ends"), Argument("lists")
	source, sourcesEnd := SliceArgument("sources", sourceBytes)
	perList, enough, count, planned := Argument("perList"), OnStack(Argument("enough")), GP64(), GP64()
	steps, stride := ZMM(), ZMM()
	VPBROADCASTQ(Argument("blockBytes"), stride)
	VPMULLD(ascending, stride, steps)
	VPSLLD(U8(3), stride, stride)
	XORL(count.As32(), count.As32())
	XORL(planned.As32(), planned.As32())

	Label("list")
	listEnd := GP64()
	LEAQ(Indexed(source, perList, sourceBytes), listEnd)
	Label("source")
	list, first, blocks, errand := GP64(), GP64(), GP64(), ZMM()
	MOVL(At(source, 0), list.As32())
	MOVL(Indexed(lists, list, 1), first.As32())
	SUBQ(list, first)
	ADDQ(At(source, 0), first)
	MOVL(Indexed(lists, list, 1).Offset(4), blocks.As32())
	VPBROADCASTQ(first, errand)
	VPADDD(steps, errand, errand)
	VMOVDQU64(errand, Indexed(errands, count, errandBytes))
	ADDQ(blocks, count)
	CMPL(blocks.As32(), U8(together))
	JA(LabelRef("long"))
	Label("planned")
	Next("source", source, listEnd, sourceBytes)
	MOVL(count.As32(), Indexed(ends, planned, 4))
	INCQ(planned)
	CMPQ(count, enough)
	JAE(LabelRef("done"))
	CMPQ(source, sourcesEnd)
	JB(LabelRef("list"))
	Label("done")
	Store(planned, Return("planned"))
	VZEROUPPER()
	RET()

	Label("long")
	place := GP64()
	LEAQ(At(count, together), place)
	SUBQ(blocks, place)
	Label("more")
	VPADDD(stride, errand, errand)
	VMOVDQU64(errand, Indexed(errands, place, errandBytes))
	Next("more", place, count, together)
	JMP(LabelRef("planned"))
}

// sieve may run up to three errands past the last.
func sieve() {
	const together = 4
	ascending := Elements("nodeNumbers", 1, func(i int) int { return i })
	TEXT("sieve", NOSPLIT, "func(picks *byte, kept *uint64, nodes, row *byte, errands []uint64)")
	picks, kept, nodes, row := Argument("picks"), Argument("kept"), Argument("nodes"), Argument("row")
	errand, end := SliceArgument("errands", errandBytes)
	places := Wide(ascending)
	// VPCOMPRESSB waits for its destination on Zen, even when it zeroes it, so several take turns.
	var turns [together]VecVirtual
	for i := range turns {
		turns[i] = WideZero()
	}

	Label("errands")
	for i, pick := range turns {
		block, probe, free := GP64(), GP64(), K()
		MOVL(At(errand, i*errandBytes), block.As32())
		MOVWLZX(At(errand, i*errandBytes+6), probe.As32())
		ADDQ(nodes, block)
		for family := range 2 {
			offset, bit := GP64(), ZMM()
			MOVL(Indexed(row, probe, 1).Offset(rowProbes+8*family), offset.As32())
			VPBROADCASTD(Indexed(row, probe, 1).Offset(rowProbes+8*family+4), bit)
			if family == 0 {
				VPTESTMB(Indexed(block, offset, 1), bit, free)
			} else {
				VPTESTMB(Indexed(block, offset, 1), bit, free, free)
			}
		}
		VPCOMPRESSB(places, free, pick)
		VMOVDQU64(pick, At(picks, i*vectorBytes))
		KMOVQ(free, At(kept, i*8))
	}
	ADDQ(U32(together*vectorBytes), picks)
	ADDQ(U8(together*8), kept)
	Next("errands", errand, end, together*errandBytes)
	VZEROUPPER()
	RET()
}
