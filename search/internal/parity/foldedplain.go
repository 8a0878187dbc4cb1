package parity

import "math/bits"

// plainFoldedKernel is the method for half-turn solutions as it is defined, a unit at a
// time. It shares nothing with the vector kernel's search, so that it can check it.
//
// It numbers the distances from the centre outwards, from 0.
type plainFoldedKernel struct {
	n      int
	stop   stopper
	rows   []int    // to be filled, in order
	cols   []uint32 // the columns that each of those may use
	needed uint32   // the columns that every Co has
	tables [2][]uint64
}

// taken is the diagonals in use in one family. For odd n there are two families; for even n
// no number is in both, so one does.
type taken struct {
	numbers  uint64
	mirrored uint64 // has the bits on either side of maxGridLines, so that a shift gives differences
}

func (t taken) with(number int) taken {
	return taken{t.numbers | 1<<number, t.mirrored | 1<<maxGridLines<<number | 1<<maxGridLines>>number}
}

func (k *plainFoldedKernel) count(t tile, stop stopper) (total uint128) {
	if len(t.oddCols) == 0 {
		return total
	}
	k.n, k.stop = t.board.n, stop
	rule := t.rule.(foldedRule)
	own, keys, weights := [2]tile{black: t, white: t.own(white)}, rule.keys(t.oddCols), make([]uint32, len(t.oddCols))
	for re, evenRows := range t.evenRows {
		for ro, oddRows := range t.oddRows {
			blacks, whites := k.tabulate(black, own[black], re, ro), k.tabulate(white, own[white], re, ro)
			if stop.stopped() {
				return total
			}
			rule.weighCols(oddRows, keys, weights)
			for co, weight := range weights {
				entry := func(shade int) uint32 { return k.entry(k.distances(t.board, odd, own[shade].oddCols[co])) }
				pairs := product(blacks[entry(black)], whites[entry(white)])
				total = total.plus(pairs.times(uint64(weight) * rule.unitWeight(t.evenCols, evenRows, oddRows)))
			}
		}
	}
	return total
}

func (k *plainFoldedKernel) distances(b *board, parity int, s set) uint32 {
	return bits.Reverse32(b.mask(parity, s)) >> (32 - k.n/2)
}

// entry is a table's place for some columns. It leaves out those that do not vary.
func (k *plainFoldedKernel) entry(cols uint32) uint32 {
	if k.n%2 == 1 {
		return uint32(squeeze(cols << 1))
	}
	return cols >> max(k.n/2-outerColumns, 0)
}

// tabulate counts a colour's placements by the odd columns that they use. The tile has that colour's own lines.
func (k *plainFoldedKernel) tabulate(shade int, t tile, re, ro int) []uint64 {
	b, anyOdd := t.board, uint32(0)
	k.rows, k.cols, k.needed = k.rows[:0], k.cols[:0], ^uint32(0)
	for _, cols := range t.oddCols {
		anyOdd, k.needed = anyOdd|k.distances(b, odd, cols), k.needed&k.distances(b, odd, cols)
	}
	fill := func(parity int, cols uint32) {
		for _, line := range b.list(parity, [2]set{even: t.evenRows[re], odd: t.oddRows[ro]}[parity]) {
			k.rows, k.cols = append(k.rows, k.n/2-1-line), append(k.cols, cols)
		}
	}
	fill(1-b.gridParity(shade), k.distances(b, even, t.evenCols))
	fill(b.gridParity(shade), anyOdd)
	k.tables[shade] = resized(k.tables[shade], 1<<min(len(b.lines[odd]), outerColumns))
	clear(k.tables[shade])
	k.place(k.tables[shade], 0, 0, taken{}, taken{})
	return k.tables[shade]
}

// place fills the rows from depth on. The cell (i, j) takes the difference |i-j|, which may not
// be 0, and the sum i+j+1 or, for odd n, i+j+2.
func (k *plainFoldedKernel) place(table []uint64, depth int, cols uint32, first, second taken) {
	left := len(k.rows) - depth
	if bits.OnesCount32(k.needed&^cols) > left || left > rowsBetweenStops-2 && k.stop.stopped() {
		return
	}
	if left == 0 {
		table[k.entry(cols)]++
		return
	}
	i := k.rows[depth]
	firstSum := i + 1 + k.n%2
	for range 1 + k.n%2 {
		free := k.cols[depth] &^ (cols | 1<<i | uint32(first.numbers>>firstSum) | uint32(second.mirrored>>(maxGridLines-i)))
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
