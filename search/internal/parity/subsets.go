package parity

import (
	"iter"

	"github.com/nqueens/nqueens/search/internal/subsets"
)

// setsOfSize yields them in ascending order, leaving out so many first.
func setsOfSize(lines, size int, skipped int64) iter.Seq[set] {
	return func(yield func(set) bool) {
		if skipped >= subsets.Count(lines, size) {
			return
		}
		for s := set(subsets.At(lines, size, skipped)); s>>lines == 0 && yield(s) && s != 0; {
			carried := s + s&-s // Gosper's step
			s = carried | (s^carried)>>(s.outermost()+2)
		}
	}
}
