package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow the types in ../../blocks/tail.go and tally.go.
const (
	slicesAtOnce = 8
	columnBytes  = slicesAtOnce * vectorBytes // of the cells

	// A folded board's tables outgrow the caches. A pair of columns leads the next lists to the next lines.
	lineBytes  = 4 * lanes
	linesAhead = 6

	endingBytes = 6
	finishBytes = 8

	bundleOpen      = 24 * 2 * vectorBytes
	bundleNarrowing = bundleOpen + vectorBytes
	bundlePeaceful  = bundleNarrowing + 16*vectorBytes
)

var wordOnes = Elements("wordOnes", 2, func(int) int { return 1 })

// tally has a copy of its loops for each number of slices.
func tally(name string, countSlices func(tallier, int)) {
	TEXT(name, NOSPLIT, "func(table *uint32, cells, bundle, slices *byte, lists []uint64, finishes *uint64, pairs *uint32)")
	t := tallier{table: Argument("table"), cells: Argument("cells"), bundle: Argument("bundle"), slice: GP64(), finish: Argument("finishes")}
	t.endings = OnStack(Argument("pairs"))
	slices := OnStack(Argument("slices"))
	list, listsEnd := SliceArgument("lists", listBytes)
	lastList, left := OnStack(listsEnd), GP32()

	Label("list")
	MOVL(At(list, 0), t.slice.As32())
	ADDQ(slices, t.slice)
	MOVL(At(list, 4), left)
	Label("choose")
	choose(left, 0, slicesAtOnce)
	for count := 1; count <= slicesAtOnce; count++ {
		Label(fmt.Sprint("slices", count))
		t.pick(count)
		countSlices(t, count)
		if count < slicesAtOnce {
			JMP(LabelRef("slices0"))
		}
	}
	ADDQ(U32(slicesAtOnce*sliceBytes), t.slice)
	SUBL(U8(slicesAtOnce), left)
	JNZ(LabelRef("choose"))

	Label("slices0")
	ADDQ(U8(finishBytes), t.finish)
	Next("list", list, lastList, listBytes)
	VZEROUPPER()
	RET()
}

// choose jumps to the loops for a number from low to high, or for high if it is larger.
func choose(number Register, low, high int) {
	if low == high {
		JMP(LabelRef(fmt.Sprint("slices", low)))
		return
	}
	middle := (low + high) / 2
	upper := fmt.Sprintf("from%dto%d", middle+1, high)
	CMPL(number, U8(middle))
	JA(LabelRef(upper))
	choose(number, low, middle)
	Label(upper)
	choose(number, middle+1, high)
}

type tallier struct {
	table, cells, bundle, slice, finish GPVirtual
	endings                             Mem
}

// pick finds, for each column, the nodes that have each lane's two cells free. It keeps the slices in registers.
func (t tallier) pick(slices int) {
	const inRegisters = 6
	first := 0
	if slices > inRegisters {
		first = slices / 2
		t.pickSome(fmt.Sprint("early", slices), 0, first)
	}
	t.pickSome(fmt.Sprint("column", slices), first, slices)
}

func (t tallier) pickSome(loop string, first, end int) {
	var diagonals []VecVirtual
	for i := 4 * first; i < 4*end; i++ {
		diagonals = append(diagonals, Wide(At(t.slice, i*vectorBytes)))
	}
	rest := GP32()
	MOVL(At(t.finish, 4), rest)
	Label(loop)
	column, to, open := GP64(), GP64(), K()
	TZCNTL(rest, column.As32())
	KMOVW(Indexed(t.bundle, column, 2).Offset(bundleOpen), open)
	SHLL(U8(7), column.As32())
	LEAQ(Indexed(t.cells, column, columnBytes>>7), to)
	var places [2]VecVirtual
	for family := range places {
		places[family] = Wide(Indexed(t.bundle, column, 1).Offset(family * vectorBytes))
	}
	for i := range end - first {
		free := places
		for family := range free {
			if first+i < end-1 {
				free[family] = ZMM()
				VMOVDQA64(places[family], free[family])
			}
			VPERMI2D(diagonals[4*i+2*family+1], diagonals[4*i+2*family], free[family])
		}
		VPANDD_Z(free[1], free[0], open, free[0])
		VMOVDQU64(free[0], At(to, (first+i)*vectorBytes))
	}
	BLSRL(rest, rest)
	JNZ(LabelRef(loop))
}

// countStraight narrows each lane's sum by one permutation, which gives an attacking lane the zero upper half of it.
func (t tallier) countStraight(slices int) {
	legal := GP64()
	t.count(slices, VPOPCNTQ, func(higher Register) {
		LEAQ(At(t.bundle, bundleNarrowing+15*vectorBytes), legal)
		SUBQ(higher, legal)
	}, func(lower, line Register, sum VecVirtual) {
		order := ZMM()
		VMOVDQU32(Indexed(legal, lower, 1), order.AsY())
		VPERMD(sum, order, sum)
		LEAQ(Indexed(t.table, line, 8), line)
		PREFETCHT0(At(line, linesAhead*lineBytes))
		VPADDD(At(line, 0), sum.AsY(), sum.AsY())
		VMOVDQU32(sum.AsY(), At(line, 0))
	})
}

// countAny keeps a lane's two sums apart until the end, since only one of them may be of cells that attack.
func (t tallier) countAny(slices int) {
	peaceful, ones := GP64(), Wide(wordOnes)
	t.count(slices, VPOPCNTD, func(higher Register) {
		MOVQ(higher, peaceful)
		SHRQ(U8(5), peaceful)
		ADDQ(t.bundle, peaceful)
	}, func(lower, line Register, sum VecVirtual) {
		legal := K()
		KMOVW(Indexed(peaceful, lower, 1).Offset(bundlePeaceful), legal)
		VPMOVDW_Z(sum, legal, sum.AsY())
		VPMADDWD(ones.AsY(), sum.AsY(), sum.AsY())
		LEAQ(Indexed(t.table, line, 8), line)
		PREFETCHT0(At(line, linesAhead*lineBytes))
		VPADDD(At(line, 0), sum.AsY(), sum.AsY())
		VMOVDQU32(sum.AsY(), At(line, 0))
	})
}

// count keeps the higher column's cells in registers, with each lane's rows swapped. Columns
// come as 64 times their number, and lines as 4 times.
func (t tallier) count(slices int, countBits func(...Op), begin func(higher Register), add func(lower, line Register, sum VecVirtual)) {
	outer, inner, ending, end := fmt.Sprint("higher", slices), fmt.Sprint("lower", slices), GP64(), GP64()
	MOVL(At(t.finish, 0), ending.As32())
	MOVL(At(t.finish, finishBytes), end.As32())
	ADDQ(t.endings, ending)
	ADDQ(t.endings, end)
	Label(outer)
	column, groupEnd, cells := GP64(), GP64(), GP64()
	MOVWLZX(At(ending, 0), column.As32())
	MOVWLZX(At(ending, 2), groupEnd.As32())
	ADDQ(U8(endingBytes), ending)
	ADDQ(ending, groupEnd)
	begin(column)
	LEAQ(Indexed(t.cells, column, slicesAtOnce), cells)
	higher := make([]VecVirtual, slices)
	for i := range higher {
		higher[i] = ZMM()
		VPROLQ(U8(32), At(cells, i*vectorBytes), higher[i])
	}

	Label(inner)
	line := GP64()
	MOVWLZX(At(ending, 0), column.As32())
	MOVL(At(ending, 2), line.As32())
	LEAQ(Indexed(t.cells, column, slicesAtOnce), cells)
	var sum VecVirtual
	for i := range slices {
		both := ZMM()
		VPANDD(At(cells, i*vectorBytes), higher[i], both)
		countBits(both, both)
		if sum != nil {
			VPADDQ(sum, both, both)
		}
		sum = both
	}
	add(column, line, sum)
	Next(inner, ending, groupEnd, endingBytes)
	CMPQ(ending, end)
	JB(LabelRef(outer))
}
