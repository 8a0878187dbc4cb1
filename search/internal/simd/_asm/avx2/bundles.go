package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	. "github.com/nqueens/nqueens/search/internal/simd/_asm/emit"
)

// These follow ../../bundles.go.
const (
	mostSlices   = 16
	spreadBytes  = 2 * vectorBytes
	sliceBytes   = 2 * spreadBytes
	columnBytes  = mostSlices*sliceBytes + spreadBytes
	bundleBytes  = (24*23/2 + 1) * vectorBytes
	endingsAhead = 48
)

// spreadCells transposes the four slices of four rows' cells, within each half of a vector.
func spreadCells() {
	TEXT("spreadCells", NOSPLIT, "func(columns, cells *byte, rows *[2][4]uint32, cols uint32)")
	columns, cells, offsets, rest := Argument("columns"), Argument("cells"), Argument("rows"), Load(Param("cols"), GP32())
	var rows [2 * productBundle]GPVirtual
	for i := range rows {
		rows[i] = GP64()
		MOVL(At(offsets, 4*i), rows[i].As32())
		ADDQ(cells, rows[i])
	}

	Label("column")
	from, to := GP64(), GP64()
	TZCNTL(rest, from.As32())
	IMUL3L(U32(columnBytes), from.As32(), to.As32())
	IMUL3L(U32(cellBytes), from.As32(), from.As32())
	ADDQ(columns, to)
	for side := range 2 {
		var v []VecVirtual
		for i, row := range rows[side*productBundle:][:productBundle] {
			v = append(v, YMM())
			VMOVDQU(Indexed(row, from, 1), v[i])
		}
		Interleave(v, 1, VPUNPCKLDQ, VPUNPCKHDQ)
		Interleave(v, 2, VPUNPCKLQDQ, VPUNPCKHQDQ)
		for i, slice := range []int{0, 2, 1, 3} {
			VMOVDQU(v[i], At(to, slice*sliceBytes+side*vectorBytes))
		}
	}
	BLSRL(rest, rest)
	JNZ(LabelRef("column"))
	VZEROUPPER()
	RET()
}

// countBundles has a copy of its loop for each number of slices, and for one bundle or two.
func countBundles() {
	TEXT("countBundles", NOSPLIT, "func(table *uint32, columns *byte, bundles []struct{}, slices, entries int, endings []uint64)")
	c := bundleCounter{bitsOf: YMM(), ones: everyWord(0x00010001)}
	VMOVDQU(nibbleBits(), c.bitsOf)
	c.table, c.columns, c.lineBytes = Argument("table"), Argument("columns"), Argument("entries")
	c.peaceful = Load(Param("bundles").Base(), GP64())
	SHLQ(U8(2), c.lineBytes)
	c.ending, c.last = SliceArgument("endings", endingBytes)
	slices := Argument("slices")
	CMPQ(Load(Param("bundles").Len(), GP64()), U8(1))
	JNE(LabelRef("two"))
	c.choose(1, slices, 1, mostSlices)
	Label("two")
	c.choose(2, slices, 1, mostSlices)
}

type bundleCounter struct {
	bitsOf, ones                            VecVirtual
	table, columns, lineBytes, ending, last GPVirtual
	peaceful                                Register
}

func (c bundleCounter) choose(bundles int, slices GPVirtual, least, most int) {
	if least == most {
		c.countEndings(bundles, least)
		return
	}
	middle := (least + most) / 2
	more := fmt.Sprintf("over%dx%d", bundles, middle)
	CMPQ(slices, U8(middle))
	JA(LabelRef(more))
	c.choose(bundles, slices, least, middle)
	Label(more)
	c.choose(bundles, slices, middle+1, most)
}

func (c bundleCounter) countEndings(bundles, slices int) {
	loop := fmt.Sprintf("ending%dx%d", bundles, slices)
	Label(loop)
	// The lines lie far apart in a large table. This runs on into the next list's endings.
	ahead := c.line(endingsAhead)
	for bundle := range bundles {
		PREFETCHT0(ahead.Offset(bundle * 4 * productBundle))
	}
	PREFETCHT0(At(c.ending, 4*endingsAhead*endingBytes))
	lower, higher, pair := GP64(), GP64(), GP64()
	for i, column := range []GPVirtual{lower, higher} {
		MOVBLZX(At(c.ending, 2+i), column.As32())
		IMUL3L(U32(columnBytes), column.As32(), column.As32())
		ADDQ(c.columns, column)
	}
	MOVWLZX(At(c.ending, 0), pair.As32())
	SHLL(U8(5), pair.As32())
	var sums []VecVirtual
	for bundle := range bundles {
		sum := c.sumSlices(At(lower, bundle*spreadBytes), At(higher, bundle*spreadBytes), slices)
		VPMADDUBSW(Indexed(c.peaceful, pair, 1).Offset(bundle*bundleBytes), sum, sum) // drops the queens that attack
		sums = append(sums, sum)
	}
	var all Op
	if bundles == 2 {
		both := addHalves(VPADDW, sums[0], sums[1])
		VPMADDWD(c.ones, both, both)
		all = both
	} else {
		all = XMM()
		VEXTRACTI128(U8(1), sums[0], all)
		VPADDW(sums[0].AsX(), all, all)
		VPMADDWD(c.ones.AsX(), all, all)
	}
	entries := c.line(0)
	VPADDD(entries, all, all)
	VMOVDQU(all, entries)
	Next(loop, c.ending, c.last, endingBytes)
	VZEROUPPER()
	RET()
}

// sumSlices counts slots in bytes, with a half of the vector for each side that can take the lower column.
func (c bundleCounter) sumSlices(lower, higher Mem, slices int) VecVirtual {
	var sums [2]VecVirtual
	for slice := range slices {
		for side := range sums {
			both := YMM()
			VMOVDQU(lower.Offset(slice*sliceBytes+side*vectorBytes), both)
			VPAND(higher.Offset(slice*sliceBytes+(1-side)*vectorBytes), both, both)
			VPSHUFB(both, c.bitsOf, both)
			if sums[side] == nil {
				sums[side] = both
			} else {
				VPADDB(both, sums[side], sums[side])
			}
		}
	}
	return addHalves(VPADDB, sums[0], sums[1])
}

// addHalves puts the sum of each vector's halves in one half of the result.
func addHalves(add func(...Op), low, high VecVirtual) VecVirtual {
	sum, crossed := YMM(), YMM()
	VPERM2I128(U8(0x21), high, low, crossed)
	VPBLENDD(U8(0xF0), high, low, sum)
	add(crossed, sum, sum)
	return sum
}

// line is that of the ending so many after the current one.
func (c bundleCounter) line(ahead int) Mem {
	offset := GP64()
	MOVL(At(c.ending, ahead*endingBytes+4), offset.As32())
	IMULQ(c.lineBytes, offset)
	return Indexed(c.table, offset, 1)
}
