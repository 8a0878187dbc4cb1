package parity

const oddLines = 0xAAAAAAAA

// Subtrees of fewer rows take well under a millisecond, and do not look for a stop.
const rowsBetweenStops = 8

// plainKernel is the method as it is defined, a unit at a time. It shares nothing
// with the vector kernel's search, so that it can check it.
type plainKernel struct {
	board  *board
	stop   stopper
	rows   []int    // to be filled, in order
	cols   []uint32 // the columns that each of those may use
	tables [2][1 << maxLines]uint64
}

func (k *plainKernel) count(t tile, stop stopper) (total uint128) {
	b := t.board
	k.board, k.stop = b, stop
	for _, evenRows := range t.evenRows {
		for _, oddRows := range t.oddRows {
			blacks := k.tabulate(black, b.list(even, evenRows), b.mask(even, t.evenCols), b.list(odd, oddRows))
			whites := k.tabulate(white, b.list(odd, b.complement(odd, oddRows)),
				b.mask(even, b.complement(even, t.evenCols)), b.list(even, b.complement(even, evenRows)))
			if stop.stopped() {
				return total
			}
			for _, oddCols := range t.oddCols {
				pairs := product(blacks[squeeze(b.mask(odd, oddCols))], whites[squeeze(b.mask(odd, b.complement(odd, oddCols)))])
				weight := t.rule.unitWeight(t.evenCols, evenRows, oddRows) * t.rule.colWeight(t.evenCols, oddCols)
				total = total.plus(pairs.times(weight))
			}
		}
	}
	return total
}

// tabulate counts one colour's placements by the odd columns that they use. The
// first rows take the given even columns, and the last rows any odd ones.
func (k *plainKernel) tabulate(colour int, firstRows []int, evenCols uint32, lastRows []int) []uint64 {
	k.rows, k.cols = k.rows[:0], k.cols[:0]
	for _, row := range firstRows {
		k.rows, k.cols = append(k.rows, row), append(k.cols, k.board.open[row]&evenCols)
	}
	for _, row := range lastRows {
		k.rows, k.cols = append(k.rows, row), append(k.cols, k.board.open[row]&oddLines)
	}
	table := k.tables[colour][:1<<(k.board.n/2)]
	clear(table)
	k.place(table, 0, 0, 0, 0)
	return table
}

// place fills the rows from depth on. The cell (r, c) lies on rising diagonal r+c
// and on falling diagonal n-1-r+c.
func (k *plainKernel) place(table []uint64, depth int, cols uint32, rising, falling uint64) {
	if depth == len(k.rows) {
		table[squeeze(cols)]++
		return
	}
	if len(k.rows)-depth > rowsBetweenStops && k.stop.stopped() {
		return
	}
	down, up := uint(k.rows[depth]), uint(k.board.n-1-k.rows[depth])
	for free := k.cols[depth] &^ (cols | uint32(rising>>down) | uint32(falling>>up)); free != 0; free &= free - 1 {
		queen := free & -free
		k.place(table, depth+1, cols|queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
	}
}

// squeeze keeps the odd lines of a mask, line 2i+1 as bit i.
func squeeze(lines uint32) uint16 {
	x := lines & oddLines >> 1
	x = (x | x>>1) & 0x33333333
	x = (x | x>>2) & 0x0F0F0F0F
	x = (x | x>>4) & 0x00FF00FF
	return uint16(x | x>>8)
}
