package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

const (
	block = 16 // nodes, as in ../../simd.go
	// farAhead is how many bytes ahead a level is fetched into the second-level cache.
	farAhead = 16384
)

// packTable has, for each set of four nodes, the permutation that moves them to the
// front. A set has two bits for each node, and its permutation starts at 8 times that
// number: entries overlap, but only in the places of nodes that are not kept.
func packTable() Mem {
	var places [256 + 3]uint64
	for kept := range 16 {
		place := 0
		for node := range 4 {
			place |= kept >> node & 1 * 3 << (2 * node)
		}
		for node := range uint64(4) {
			if kept>>node&1 == 1 {
				places[place] = 2*node | (2*node+1)<<32
				place++
			}
		}
	}
	table := GLOBL("pack", RODATA|NOPTR)
	for place, source := range places {
		if source != 0 {
			DATA(8*place, U64(source))
		}
	}
	return table
}

func gather() {
	pack, table := GP64(), packTable()
	TEXT("gather", NOSPLIT, "func(out, nodes *uint64, sources []struct{Start, End int32; Cell uint64}) int")
	out, nodes := Argument("out"), Argument("nodes")
	source, sourcesEnd := SliceArgument("sources", 16)
	halves, zero := GP64(), zeroVector() // two halves for each node kept
	XORQ(halves, halves)
	LEAQ(table, pack)

	Label("source")
	node, end, cell := GP64(), GP64(), YMM()
	MOVL(At(source, 0), node.As32())
	MOVL(At(source, 4), end.As32())
	LEAQ(Indexed(nodes, node, 8), node)
	LEAQ(Indexed(nodes, end, 8), end)
	VPBROADCASTQ(At(source, 8), cell)

	// Lists lie far apart in memory, so the next one is fetched while this one is read.
	ahead, following := GP64(), GP64()
	LEAQ(At(source, 16), following)
	CMPQ(following, sourcesEnd)
	CMOVQEQ(source, following)
	MOVLQSX(At(following, 0), ahead)
	LEAQ(Indexed(nodes, ahead, 8), ahead)
	SUBQ(node, ahead)

	Label("block")
	var children, fits [block / 4]VecVirtual
	for i := range children {
		children[i], fits[i] = YMM(), YMM()
		if i%2 == 0 {
			PREFETCHT0(Indexed(node, ahead, 1).Offset(i * vectorBytes))
			PREFETCHT1(At(node, farAhead+i*vectorBytes))
		}
		VPXOR(At(node, i*vectorBytes), cell, children[i])
		VPAND(children[i], cell, fits[i])
		VPCMPEQQ(fits[i], zero, fits[i])
	}
	var masks [block / 4]GPVirtual
	for i := range children {
		order := YMM()
		masks[i] = GP64()
		VMOVMSKPS(fits[i], masks[i].As32())
		VMOVDQU(Indexed(pack, masks[i], 8), order)
		VPERMD(children[i], order, children[i])
	}
	for i, mask := range masks {
		VMOVDQU(children[i], Indexed(out, halves, 4))
		POPCNTL(mask.As32(), mask.As32())
		ADDQ(mask, halves)
	}
	Next("block", node, end, 8*block)
	Next("source", source, sourcesEnd, 16)

	for offset := 0; offset < 8*block; offset += vectorBytes {
		VMOVDQU(zero, Indexed(out, halves, 4).Offset(offset))
	}
	SHRQ(U8(1), halves)
	Store(halves, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
