package tight

import (
	"math/bits"
	"slices"
)

// LargestInOrder is the largest board whose solutions are listed in lexicographic order.
// On a larger one, the first in that order can be far harder to find than just any.
const LargestInOrder = 20

// List gives each solution to yield, as the column of each row's queen, until yield returns false or stop is closed.
func (s *Search) List(stop <-chan struct{}, yield func(columns []int) bool) {
	columns := make([]int, s.n)
	var from func(at *node) bool
	from = func(at *node) bool {
		if at.solved() {
			return yield(slices.Clone(columns))
		}
		l, choices := at.tightest()
		if choices > 1 && s.n <= LargestInOrder {
			l = line{rows, bits.TrailingZeros64(at.empty[rows])}
		}
		for free := at.freeIn(l); free != 0; free &= free - 1 {
			child := *at
			for row, col := range s.orbit(l.cell(bits.TrailingZeros64(free))) {
				child.put(row, col)
				columns[row] = col
			}
			if stopped(stop) || !from(&child) {
				return false
			}
		}
		return true
	}
	from(&s.root)
}
