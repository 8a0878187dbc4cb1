// Package plain is the parity method as it is defined, a unit at a time. Start reading here: the
// other kernels give the same numbers faster. It shares nothing with their search, so that it can check it.
package plain

import "github.com/nqueens/nqueens/search/internal/parity/tile"

// Count is the weighted solutions of a tile.
func Count(t tile.Tile, stop tile.Stopper) tile.Uint128 {
	if t.Board.Folded {
		return new(foldedKernel).count(t, stop)
	}
	return new(wholeKernel).count(t, stop)
}

// wholeKernel counts all solutions.
type wholeKernel struct {
	board  *tile.Board
	stop   tile.Stopper
	rows   []int    // to be filled, in order
	cols   []uint32 // the columns that each of those may use
	tables [2][]uint64
}

func (k *wholeKernel) count(t tile.Tile, stop tile.Stopper) (total tile.Uint128) {
	b := t.Board
	k.board, k.stop = b, stop
	k.tables = [2][]uint64{make([]uint64, 1<<(b.N/2)), make([]uint64, 1<<(b.N/2))}
	for _, evenRows := range t.EvenRows {
		for _, oddRows := range t.OddRows {
			blacks := k.tabulate(tile.Black, b.List(tile.Even, evenRows), b.Mask(tile.Even, t.EvenCols), b.List(tile.Odd, oddRows))
			whites := k.tabulate(tile.White, b.List(tile.Odd, b.Complement(tile.Odd, oddRows)),
				b.Mask(tile.Even, b.Complement(tile.Even, t.EvenCols)), b.List(tile.Even, b.Complement(tile.Even, evenRows)))
			if stop.Stopped() {
				return total
			}
			for _, oddCols := range t.OddCols {
				pairs := tile.Product(blacks[tile.Squeeze(b.Mask(tile.Odd, oddCols))], whites[tile.Squeeze(b.Mask(tile.Odd, b.Complement(tile.Odd, oddCols)))])
				weight := t.Rule.UnitWeight(t.EvenCols, evenRows, oddRows) * t.Rule.ColWeight(t.EvenCols, oddCols)
				total = total.Plus(pairs.Times(weight))
			}
		}
	}
	return total
}

// tabulate counts one colour's placements by the odd columns that they use. The
// first rows take the given even columns, and the last rows any odd ones.
func (k *wholeKernel) tabulate(colour int, firstRows []int, evenCols uint32, lastRows []int) []uint64 {
	k.rows, k.cols = k.rows[:0], k.cols[:0]
	for _, row := range firstRows {
		k.rows, k.cols = append(k.rows, row), append(k.cols, k.board.Open[row]&evenCols)
	}
	for _, row := range lastRows {
		k.rows, k.cols = append(k.rows, row), append(k.cols, k.board.Open[row]&tile.OddLines)
	}
	table := k.tables[colour]
	clear(table)
	k.place(table, 0, 0, 0, 0)
	return table
}

// place fills the rows from depth on. The cell (r, c) lies on rising diagonal r+c
// and on falling diagonal n-1-r+c.
func (k *wholeKernel) place(table []uint64, depth int, cols uint32, rising, falling uint64) {
	if depth == len(k.rows) {
		table[tile.Squeeze(cols)]++
		return
	}
	if len(k.rows)-depth > tile.RowsBetweenStops && k.stop.Stopped() {
		return
	}
	down, up := uint(k.rows[depth]), uint(k.board.N-1-k.rows[depth])
	for free := k.cols[depth] &^ (cols | uint32(rising>>down) | uint32(falling>>up)); free != 0; free &= free - 1 {
		queen := free & -free
		k.place(table, depth+1, cols|queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
	}
}
