package board

import (
	"iter"
	"math/bits"
	"slices"
)

// MaxSolutionsSize is the largest board that [Solutions] searches.
const MaxSolutionsSize = 32

// Solutions yields the solutions of the n by n board in lexicographic order, each as a new slice
// with the column of each row's queen. It yields nothing unless 1 <= n <= [MaxSolutionsSize].
// It is for looking at solutions; package search counts them far faster.
func Solutions(n int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if n < 1 || n > MaxSolutionsSize {
			return
		}
		columns := make([]int, n)
		var place func(row int, unused, left, right uint64) bool
		place = func(row int, unused, left, right uint64) bool {
			if row == n {
				return yield(slices.Clone(columns))
			}
			for free := unused &^ (left | right); free != 0; free &= free - 1 {
				bit := free & -free
				columns[row] = bits.TrailingZeros64(bit)
				if !place(row+1, unused^bit, (left|bit)>>1, (right|bit)<<1) {
					return false
				}
			}
			return true
		}
		place(0, 1<<n-1, 0, 0)
	}
}
