package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

func gather() {
	TEXT("gatherWide", NOSPLIT, "func(out, nodes *uint64, sources []struct{Start, End int32; Cell uint64}) int")
	out, nodes, kept := Argument("out"), Argument("nodes"), GP64()
	source, sourcesEnd := SliceArgument("sources", 16)
	XORL(kept.As32(), kept.As32())

	Label("source")
	node, end, cell := GP64(), GP64(), ZMM()
	MOVL(At(source, 0), node.As32())
	MOVL(At(source, 4), end.As32())
	LEAQ(Indexed(nodes, node, 8), node)
	LEAQ(Indexed(nodes, end, 8), end)
	VPBROADCASTQ(At(source, 8), cell)

	Label("block")
	var children [block / 8]VecVirtual
	var counts [block / 8]GPVirtual
	for i := range children {
		fits := K()
		children[i], counts[i] = ZMM(), GP64()
		VPXORQ(At(node, i*vectorBytes), cell, children[i])
		VPTESTNMQ(children[i], cell, fits)
		VPCOMPRESSQ(children[i], fits, children[i])
		KMOVW(fits, counts[i].As32())
		POPCNTL(counts[i].As32(), counts[i].As32())
	}
	for i, child := range children {
		VMOVDQU64(child, Indexed(out, kept, 8))
		ADDQ(counts[i], kept)
	}
	Next("block", node, end, 8*block)
	Next("source", source, sourcesEnd, 16)

	zero := WideZero()
	for offset := 0; offset < 8*block; offset += vectorBytes {
		VMOVDQU64(zero, Indexed(out, kept, 8).Offset(offset))
	}
	Store(kept, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
