package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// packTable has, for each set of four nodes, the permutation that moves them to the front.
func packTable() Mem {
	table := GLOBL("pack", RODATA|NOPTR)
	for kept := range 16 {
		var sources [4]uint64
		for node, place := uint64(0), 0; node < 4; node++ {
			if kept>>node&1 == 1 {
				sources[place] = node
				place++
			}
		}
		for place, node := range sources {
			DATA(kept*vectorBytes+8*place, U64(2*node|(2*node+1)<<32))
		}
	}
	return table
}

func gather() {
	pack, table := GP64(), packTable()
	TEXT("gather", NOSPLIT, "func(out, nodes *uint64, sources []struct{Start, End int32; Cell uint64}) int")
	out, nodes := argument("out"), argument("nodes")
	source, sourcesEnd := sliceArgument("sources", 16)
	kept := GP64()
	XORQ(kept, kept)
	LEAQ(table, pack)

	Label("source")
	node, end, cell := GP64(), GP64(), YMM()
	MOVL(at(source, 0), node.As32())
	MOVL(at(source, 4), end.As32())
	LEAQ(indexed(nodes, node, 8), node)
	LEAQ(indexed(nodes, end, 8), end)
	VPBROADCASTQ(at(source, 8), cell)

	// Lists lie far apart in memory, so the next one is fetched while this one is read.
	ahead, following := GP64(), GP64()
	LEAQ(at(source, 16), following)
	CMPQ(following, sourcesEnd)
	CMOVQEQ(source, following)
	MOVLQSX(at(following, 0), ahead)
	LEAQ(indexed(nodes, ahead, 8), ahead)
	SUBQ(node, ahead)

	Label("block")
	PREFETCHT0(indexed(node, ahead, 1))
	for half := range 2 {
		children, fits, order, mask, count := YMM(), YMM(), YMM(), GP64(), GP64()
		VPAND(at(node, half*vectorBytes), cell, fits)
		VPXOR(at(node, half*vectorBytes), cell, children)
		VPCMPEQQ(fits, cell, fits)
		VMOVMSKPD(fits, mask.As32())
		SHLL(U8(5), mask.As32())
		VMOVDQU(indexed(pack, mask, 1), order)
		VPERMD(children, order, children)
		VMOVDQU(children, indexed(out, kept, 8))
		POPCNTL(mask.As32(), count.As32())
		ADDQ(count, kept)
	}
	next("block", node, end, 2*vectorBytes)
	next("source", source, sourcesEnd, 16)

	zero := zeroVector()
	VMOVDQU(zero, indexed(out, kept, 8))
	VMOVDQU(zero, indexed(out, kept, 8).Offset(vectorBytes))
	Store(kept, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
