package parity

import (
	"runtime"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// Up to this size a unit has so few nodes for each set of columns that it pays to
// put 32 units side by side. Above it, 4 fill the vectors and use less cache.
const largestNarrowBoard = 24

// vectorKernel tabulates each colour for the whole tile, sharing the search
// between its units, and multiplies the tables.
type vectorKernel struct {
	sweep   sweep
	colours [2]colour
	narrow  tables[uint16]
	wide    tables[uint64]
	plain   *plainKernel
}

// newVectorKernel reserves what n=28 needs. Larger buffers move to the heap.
func newVectorKernel() *vectorKernel {
	const busyLevels = 8
	k := new(vectorKernel)
	for depth := 1; depth <= busyLevels; depth++ {
		k.sweep.levels[depth].nodes = reserve[uint64](k, 16)
	}
	k.narrow = tables[uint16]{reserve[uint16](k, 10), reserve[uint16](k, 4)}
	k.wide = tables[uint64]{reserve[uint64](k, 28), reserve[uint64](k, 4)}
	return k
}

func (k *vectorKernel) count(t tile, stop stopper) uint128 {
	defer runtime.KeepAlive(k) // its buffers go with it
	t, possible := withoutCrowded(t)
	if !possible {
		return uint128{}
	}
	blackRows, whiteRows := t.oddRows[0].size(), t.board.complement(even, t.evenRows[0]).size()
	if min(blackRows, whiteRows) < tailRows { // only on small boards
		if k.plain == nil {
			k.plain = new(plainKernel)
		}
		return k.plain.count(t, stop)
	}
	k.sweep.stop = stop
	for shade := range k.colours {
		k.colours[shade].prepare(t, shade)
	}
	if t.board.n <= largestNarrowBoard {
		if total, exact := k.narrow.count(k, t, multiplyNarrow); exact {
			return total
		}
	}
	total, _ := k.wide.count(k, t, multiplyWide)
	return total
}

// tables hold placement counts, as [row set][Co][lane]. Black has a table for each
// group of Re, with a lane for each; white is made a group of Ro at a time.
type tables[C simd.Counter] struct{ black, white []C }

// block is the counts of up to lanes x lanes units, indexed by row set. Black's
// row sets are white's lanes, and the other way round.
type block[C simd.Counter] struct {
	tile
	black, white []C
}

func (ts *tables[C]) count(k *vectorKernel, t tile, multiply func(block[C]) (uint128, bool)) (total uint128, exact bool) {
	lanes := simd.Lanes[C]()
	rowSet := len(t.oddCols) * lanes
	blackTable, whiteTable := len(t.oddRows)*rowSet, len(t.evenRows)*rowSet
	spare := lanes * rowSet // a block is read whole, even at the edge of a tile
	ts.black = zeroed(ts.black, (len(t.evenRows)+lanes-1)/lanes*blackTable+spare)
	for re := 0; re < len(t.evenRows); re += lanes {
		k.sweep.run(&k.colours[black], re, simd.NewTable(ts.black[re/lanes*blackTable:][:blackTable]))
	}
	for ro := 0; ro < len(t.oddRows); ro += lanes {
		ts.white = zeroed(ts.white, (len(t.evenRows)+lanes-1)/lanes*spare)
		k.sweep.run(&k.colours[white], ro, simd.NewTable(ts.white[:whiteTable]))
		for re := 0; re < len(t.evenRows) && !k.sweep.stop.stopped(); re += lanes {
			b := block[C]{tile: t, black: ts.black[re/lanes*blackTable+ro*rowSet:], white: ts.white[re*rowSet:]}
			b.evenRows, b.oddRows = t.evenRows[re:min(re+lanes, len(t.evenRows))], t.oddRows[ro:min(ro+lanes, len(t.oddRows))]
			sum, exact := multiply(b)
			if !exact {
				return total, false
			}
			total = total.plus(sum)
		}
	}
	return total, true
}

func zeroed[T simd.Counter | int32](buffer []T, size int) []T {
	if cap(buffer) < size {
		return make([]T, size)
	}
	clear(buffer[:size])
	return buffer[:size]
}

func multiplyWide(b block[uint64]) (total uint128, exact bool) {
	const lanes = simd.WideLanes
	rowSet := len(b.oddCols) * lanes
	weights := make([]uint64, len(b.oddCols))
	for co, oddCols := range b.oddCols {
		weights[co] = b.rule.colWeight(b.evenCols, oddCols)
	}
	for re, evenRows := range b.evenRows {
		for ro, oddRows := range b.oddRows {
			var unit uint128
			for co, weight := range weights {
				unit = unit.plus(product(b.black[ro*rowSet+co*lanes+re], b.white[re*rowSet+co*lanes+ro]).times(weight))
			}
			total = total.plus(unit.times(b.rule.unitWeight(b.evenCols, evenRows, oddRows)))
		}
	}
	return total, true
}

func multiplyNarrow(b block[uint16]) (total uint128, exact bool) {
	const lanes = simd.NarrowLanes
	var weights simd.Weights
	for ro, oddRows := range b.oddRows {
		for re, evenRows := range b.evenRows {
			weights[ro][re] = uint16(b.rule.unitWeight(b.evenCols, evenRows, oddRows))
		}
	}
	for co, oddCols := range b.oddCols {
		sum, exact := simd.CrossSum(b.black[co*lanes:], b.white[co*lanes:], len(b.oddCols)*lanes, &weights)
		if !exact {
			return total, false
		}
		total = total.plus(product(sum, b.rule.colWeight(b.evenCols, oddCols)))
	}
	return total, true
}
