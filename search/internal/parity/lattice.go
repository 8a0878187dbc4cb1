package parity

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// tailRows is how many of the last rows are counted without being placed.
const tailRows = 2

// lattice is the sets of grid columns that a search passes through on the way to
// the sets that it must count. Leaving out the others is what saves work when
// symmetry or a fixed queen rules out some Co.
type lattice struct {
	width  int
	levels [maxLines + 1][]uint16 // by size
	rank   []int32                // by set: 1 + its place in its level, or 0 if it is left out
	pairs  []simd.ColumnPair
	ends   []int32 // pairs[ends[i]:ends[i+1]] finish the i-th set of the tail's level
}

func (l *lattice) build(width, goals int, goal func(index int) uint16) {
	l.width, l.rank = width, resized(l.rank, 1<<width)
	clear(l.rank)
	size := bits.OnesCount16(goal(0))
	for i := range l.levels {
		l.levels[i] = l.levels[i][:0]
	}
	for i := range goals {
		l.rank[goal(i)] = int32(i + 1)
	}
	for cols := len(l.rank) - 1; cols > 0; cols-- {
		for rest := cols; rest != 0 && l.rank[cols] != 0; rest &= rest - 1 {
			l.rank[cols^rest&-rest] = 1
		}
	}
	for cols, rank := range l.rank {
		if depth := bits.OnesCount(uint(cols)); rank != 0 && depth < size {
			l.levels[depth] = append(l.levels[depth], uint16(cols))
			l.rank[cols] = int32(len(l.levels[depth]))
		}
	}
	l.pairs, l.ends = l.pairs[:0], append(l.ends[:0], 0)
	for _, cols := range l.levels[size-tailRows] {
		for first := l.unused(cols); first != 0; first &= first - 1 {
			for second := first & (first - 1); second != 0; second &= second - 1 {
				if rank := l.rank[cols|first&-first|second&-second]; rank != 0 {
					l.pairs = append(l.pairs, simd.NewColumnPair(l.unused(cols), bits.TrailingZeros16(first), bits.TrailingZeros16(second), int(rank-1)))
				}
			}
		}
		l.ends = append(l.ends, int32(len(l.pairs)))
	}
}

func (l *lattice) unused(cols uint16) uint16 { return cols ^ uint16(1<<l.width-1) }
