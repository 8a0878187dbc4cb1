package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// The tables are too large to stay in cache, so they are fetched this many Co early.
const linesAhead = 3

// squares is the counts of up to lanes x lanes units, a square for each Co.
// Black's row sets are white's lanes, and the other way round.
type squares[C simd.Counter] struct {
	tile.Tile
	black, white         []C
	blackLine, whiteLine int // from one Co to the next
}

func (q squares[C]) multiply(crossSum crossSum[C]) (total tile.Uint128, exact bool) {
	var weights simd.Weights
	for ro, oddRows := range q.OddRows {
		for re, evenRows := range q.EvenRows {
			weights[ro][re] = uint8(q.Rule.UnitWeight(q.EvenCols, evenRows, oddRows))
		}
	}
	lanes := simd.Lanes[C]()
	for co, oddCols := range q.OddCols {
		if soon := co + linesAhead; soon < len(q.OddCols) {
			simd.Prefetch(q.black[soon*q.blackLine:][:len(q.OddRows)*lanes])
			simd.Prefetch(q.white[soon*q.whiteLine:][:len(q.EvenRows)*lanes])
		}
		sum, exact := crossSum(q.black[co*q.blackLine:], q.white[co*q.whiteLine:], &weights)
		if !exact {
			return total, false
		}
		total = total.Plus(sum.Times(q.Rule.ColWeight(q.EvenCols, oddCols)))
	}
	return total, true
}

// A crossSum multiplies a square of counts by the transpose of another, and sums the
// weighted products. It is not exact if a count is too large for its width.
type crossSum[C simd.Counter] func(a, b []C, weights *simd.Weights) (sum tile.Uint128, exact bool)

func crossSum8(a, b []uint8, weights *simd.Weights) (tile.Uint128, bool) {
	sum, exact := simd.CrossSum8((*simd.Square8)(a), (*simd.Square8)(b), weights)
	return tile.Uint128{Low: sum}, exact
}

func crossSum16(a, b []uint16, weights *simd.Weights) (tile.Uint128, bool) {
	sum, exact := simd.CrossSum16((*simd.Square16)(a), (*simd.Square16)(b), weights)
	return tile.Uint128{Low: sum}, exact
}

func crossSum32(a, b []uint32, weights *simd.Weights) (tile.Uint128, bool) {
	const lanes, limit = simd.Lanes32, 1 << 27 // 64 products below 8 * limit² fit in 63 bits
	var sum uint64
	var bitsSeen uint32
	first, second := (*[lanes * lanes]uint32)(a), (*[lanes * lanes]uint32)(b)
	for i := range lanes {
		for j := range lanes {
			x, y := first[i*lanes+j], second[j*lanes+i]
			sum, bitsSeen = sum+uint64(weights[i][j])*uint64(x)*uint64(y), bitsSeen|x|y
		}
	}
	return tile.Uint128{Low: sum}, bitsSeen < limit
}

func crossSum64(a, b []uint64, weights *simd.Weights) (sum tile.Uint128, exact bool) {
	const lanes = simd.Lanes64
	for i := range lanes {
		for j := range lanes {
			sum = sum.Plus(tile.Product(a[i*lanes+j], b[j*lanes+i]).Times(uint64(weights[i][j])))
		}
	}
	return sum, true
}
