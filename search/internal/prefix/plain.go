package prefix

// plainWalk is a second search under a prefix, for a lone machine to check the first with.
// It keeps flags in arrays and fills the rows in the opposite order, so the two share no steps.
type plainWalk struct {
	*grid
	stop            <-chan struct{}
	rows, cols      [maxN]bool
	rising, falling [2 * maxN]bool
	// A search would take centuries to count past 64 bits one by one.
	solutions uint64
}

func (w *plainWalk) mark(row, col int, taken bool) {
	for r, c := range w.images(row, col) {
		w.rows[r], w.cols[c], w.rising[r+c], w.falling[w.n-1-r+c] = taken, taken, taken, taken
	}
}

// from fills the empty ones among the first rows of the order, the last of them first.
func (w *plainWalk) from(rows int) {
	for rows > 0 && w.rows[w.order[rows-1]] {
		rows--
	}
	if rows == 0 {
		w.solutions++
		return
	}
	if rows > rowsBetweenStops {
		select {
		case <-w.stop:
			return
		default:
		}
	}
	row := w.order[rows-1]
	for col := range w.n {
		if !w.cols[col] && !w.rising[row+col] && !w.falling[w.n-1-row+col] && w.open[row]>>col&1 == 1 {
			w.mark(row, col, true)
			w.from(rows - 1)
			w.mark(row, col, false)
		}
	}
}
