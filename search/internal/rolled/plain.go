package rolled

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// countPlainly is the definition, and the place to start reading. It cuts the rings open in every way
// and searches each board anew, so it does not rest on a shape's count being the same wherever it lies.
func countPlainly(p piece, stop tile.Stopper) (total tile.Uint128) {
	b := plainBoard{ring: p.ring, stop: stop}
	blacks, whites := make([]uint64, len(p.least)), make([]uint64, len(p.least))
	for _, oddRows := range p.oddRows {
		rowCuts := p.cuts(oddRows, tile.Odd)
		for _, evenRows := range p.evenRows {
			for b.top = rowCuts.first; b.top < rowCuts.end; b.top++ {
				for b.left = p.band.first; b.left < p.band.end; b.left++ {
					b.tabulate(blacks, tile.Even, evenRows, p.evenCols, oddRows)
					b.tabulate(whites, tile.Odd, p.complement(oddRows), p.complement(p.evenCols), p.complement(evenRows))
					if stop.Stopped() {
						return total
					}
					for _, oddCols := range p.oddCols {
						solutions := tile.Product(blacks[oddCols], whites[p.complement(oddCols)])
						total = total.Plus(solutions.Times(p.unitWeight(evenRows, oddRows) * p.colWeight(oddCols)))
					}
				}
			}
		}
	}
	return total
}

// plainBoard is the board that begins with the rings' row top and column left.
type plainBoard struct {
	*ring
	top, left int
	stop      tile.Stopper
	rows      []plainRow // to be filled, in order
	oddCol    [MaxN]half // by column: its bit in Co, if it has one
	table     []uint64
}

type plainRow struct {
	row  int
	cols uint32 // those that it may use
}

// tabulate counts one colour's placements by the odd columns that they use. The first rows, of the given
// parity, take the given even columns. The last rows, of the other parity, take any odd ones.
func (b *plainBoard) tabulate(table []uint64, parity int, firstRows, evenCols, lastRows half) {
	var given, odd uint32
	for col := range b.n {
		line := (b.left + col + b.n) % b.n
		if b.oddCol[col] = half(line % 2 << (line / 2)); line%2 == tile.Odd {
			odd |= 1 << col
		} else if b.has(evenCols, tile.Even, line) {
			given |= 1 << col
		}
	}
	b.rows, b.table = b.rows[:0], table
	b.addRows(firstRows, parity, given)
	b.addRows(lastRows, 1-parity, odd)
	clear(table)
	b.place(b.rows, 0, 0, 0, 0)
}

func (b *plainBoard) addRows(rows half, parity int, cols uint32) {
	for row := range b.n {
		if b.has(rows, parity, b.top+row) {
			b.rows = append(b.rows, plainRow{row, cols})
		}
	}
}

// place puts the cell (r, c) on rising diagonal r+c and on falling diagonal n-1-r+c.
func (b *plainBoard) place(rows []plainRow, oddCols half, cols uint32, rising, falling uint64) {
	if len(rows) == 0 {
		b.table[oddCols]++
		return
	}
	if len(rows) > tile.RowsBetweenStops && b.stop.Stopped() {
		return
	}
	down, up := uint(rows[0].row), uint(b.n-1-rows[0].row)
	for free := rows[0].cols &^ (cols | uint32(rising>>down) | uint32(falling>>up)); free != 0; free &= free - 1 {
		queen := free & -free
		b.place(rows[1:], oddCols|b.oddCol[bits.TrailingZeros32(queen)], cols|queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
	}
}
