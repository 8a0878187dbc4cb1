package rolled

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// countPlainly is the definition, and the place to start reading. It cuts the rings open in every way
// and searches each board anew, so it does not rest on a shape's count being the same wherever it lies.
func countPlainly(p piece, stop tile.Stopper) (total tile.Uint128) {
	b := newPlainBoard(p, stop)
	for unit := range p.units() {
		evenRows, oddRows := p.rowsOf(unit)
		rowCuts := p.cuts(oddRows, tile.Odd)
		for b.top = rowCuts.first; b.top < rowCuts.end; b.top++ {
			for b.left = p.band.first; b.left < p.band.end; b.left++ {
				if stop.Stopped() {
					return total
				}
				total = total.Plus(b.solutions(evenRows, oddRows))
			}
		}
	}
	return total
}

// plainBoard is the board that begins with the rings' row top and column left.
type plainBoard struct {
	piece
	top, left      int
	stop           tile.Stopper
	blacks, whites []uint64 // placements, by the odd columns that they use

	rows   []plainRow // to be filled, in order
	oddCol [MaxN]half // by column: its bit in Co, if it has one
	table  []uint64
}

func newPlainBoard(p piece, stop tile.Stopper) *plainBoard {
	return &plainBoard{piece: p, stop: stop, blacks: make([]uint64, 1<<(p.n/2)), whites: make([]uint64, 1<<(p.n/2))}
}

// solutions is weighted, and summed over Co.
func (b *plainBoard) solutions(evenRows, oddRows half) (total tile.Uint128) {
	b.tabulate(b.blacks, tile.Even, evenRows, b.evenCols, oddRows)
	b.tabulate(b.whites, tile.Odd, b.complement(oddRows), b.complement(b.evenCols), b.complement(evenRows))
	for _, oddCols := range b.oddCols {
		pairs := tile.Product(b.blacks[oddCols], b.whites[b.complement(oddCols)])
		total = total.Plus(pairs.Times(b.unitWeight(evenRows, oddRows) * b.colWeight(oddCols)))
	}
	return total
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

// addRows goes outwards from the centre, since inner rows have the fewest free cells.
func (b *plainBoard) addRows(rows half, parity int, cols uint32) {
	for step := range b.n {
		row := b.n/2 + step/2
		if step%2 == 1 {
			row = b.n - 1 - row
		}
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
