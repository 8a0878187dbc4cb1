package plain

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// foldedKernel counts half-turn solutions. It numbers the distances from the centre outwards, from 0.
type foldedKernel struct {
	n      int
	stop   tile.Stopper
	rows   []int    // to be filled, in order
	cols   []uint32 // the columns that each of those may use
	needed uint32   // the columns that every Co has
	tables [2][]uint64
}

// taken is the diagonals in use in one family. For odd n there are two families; for even n
// no number is in both, so one does.
type taken struct {
	numbers  uint64
	mirrored uint64 // has the bits on either side of maxFoldedLines, so that a shift gives differences
}

func (t taken) with(number int) taken {
	return taken{t.numbers | 1<<number, t.mirrored | 1<<tile.MaxFoldedLines<<number | 1<<tile.MaxFoldedLines>>number}
}

func (k *foldedKernel) count(t tile.Tile, stop tile.Stopper) (total tile.Uint128) {
	if len(t.OddCols) == 0 {
		return total
	}
	k.n, k.stop = t.Board.N, stop
	entries := 1 << min(len(t.Board.Lines[tile.Odd]), tile.OuterColumns)
	k.tables = [2][]uint64{make([]uint64, entries), make([]uint64, entries)}
	rule := t.Rule.(tile.FoldedRule)
	own, keys, weights := [2]tile.Tile{tile.Black: t, tile.White: t.Own(tile.White)}, rule.Keys(t.OddCols), make([]uint32, len(t.OddCols))
	for re, evenRows := range t.EvenRows {
		for ro, oddRows := range t.OddRows {
			blacks, whites := k.tabulate(tile.Black, own[tile.Black], re, ro), k.tabulate(tile.White, own[tile.White], re, ro)
			if stop.Stopped() {
				return total
			}
			rule.WeighCols(oddRows, keys, weights)
			for co, weight := range weights {
				entry := func(shade int) uint32 { return k.entry(k.distances(t.Board, tile.Odd, own[shade].OddCols[co])) }
				pairs := tile.Product(blacks[entry(tile.Black)], whites[entry(tile.White)])
				total = total.Plus(pairs.Times(uint64(weight) * rule.UnitWeight(t.EvenCols, evenRows, oddRows)))
			}
		}
	}
	return total
}

func (k *foldedKernel) distances(b *tile.Board, parity int, s tile.Set) uint32 {
	return bits.Reverse32(b.Mask(parity, s)) >> (32 - k.n/2)
}

// entry is a table's place for some columns. It leaves out those that do not vary.
func (k *foldedKernel) entry(cols uint32) uint32 {
	if k.n%2 == 1 {
		return uint32(tile.Squeeze(cols << 1))
	}
	return cols >> max(k.n/2-tile.OuterColumns, 0)
}

// tabulate counts a colour's placements by the odd columns that they use. The tile has that colour's own lines.
func (k *foldedKernel) tabulate(shade int, t tile.Tile, re, ro int) []uint64 {
	b, anyOdd := t.Board, uint32(0)
	k.rows, k.cols, k.needed = k.rows[:0], k.cols[:0], ^uint32(0)
	for _, cols := range t.OddCols {
		anyOdd, k.needed = anyOdd|k.distances(b, tile.Odd, cols), k.needed&k.distances(b, tile.Odd, cols)
	}
	fill := func(parity int, cols uint32) {
		for _, line := range b.List(parity, [2]tile.Set{tile.Even: t.EvenRows[re], tile.Odd: t.OddRows[ro]}[parity]) {
			k.rows, k.cols = append(k.rows, k.n/2-1-line), append(k.cols, cols)
		}
	}
	fill(1-b.GridParity(shade), k.distances(b, tile.Even, t.EvenCols))
	fill(b.GridParity(shade), anyOdd)
	clear(k.tables[shade])
	k.place(k.tables[shade], 0, 0, taken{}, taken{})
	return k.tables[shade]
}

// place fills the rows from depth on. The cell (i, j) takes the difference |i-j|, which may not
// be 0, and the sum i+j+1 or, for odd n, i+j+2.
func (k *foldedKernel) place(table []uint64, depth int, cols uint32, first, second taken) {
	left := len(k.rows) - depth
	if bits.OnesCount32(k.needed&^cols) > left || left > tile.RowsBetweenStops-2 && k.stop.Stopped() {
		return
	}
	if left == 0 {
		table[k.entry(cols)]++
		return
	}
	i := k.rows[depth]
	firstSum := i + 1 + k.n%2
	for range 1 + k.n%2 {
		free := k.cols[depth] &^ (cols | 1<<i | uint32(first.numbers>>firstSum) | uint32(second.mirrored>>(tile.MaxFoldedLines-i)))
		for ; free != 0; free &= free - 1 {
			j := bits.TrailingZeros32(free)
			if sum, difference := firstSum+j, max(i-j, j-i); k.n%2 == 1 {
				k.place(table, depth+1, cols|1<<j, first.with(sum), second.with(difference))
			} else {
				both := first.with(sum).with(difference)
				k.place(table, depth+1, cols|1<<j, both, both)
			}
		}
		first, second = second, first
	}
}
