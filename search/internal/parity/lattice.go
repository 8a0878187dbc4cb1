package parity

import (
	"iter"
	"math/bits"
)

// tailRows is how many of the last rows are counted without being placed.
const tailRows = 2

// lattice is the sets of grid columns that a search passes through on the way to
// the sets that it must count. Leaving out the others is what saves work when
// symmetry or a fixed queen rules out some Co.
type lattice struct {
	width  int
	goals  int
	levels [maxLines + 1][]uint16 // by size
	rank   []int32                // by set: 1 + its place in its level, or 0 if it is left out
}

func (l *lattice) build(width, goals int, goal func(index int) uint16) {
	l.width, l.goals, l.rank = width, goals, resized(l.rank, 1<<width)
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
}

// ending is two columns that complete a set, and the goal that they make of it.
type ending struct{ lower, higher, goal int }

// endings goes through those of a set in the tail's level, by rising higher column.
func (l *lattice) endings(cols uint16) iter.Seq[ending] {
	return func(yield func(ending) bool) {
		unused := cols ^ uint16(1<<l.width-1)
		for higher := unused; higher != 0; higher &= higher - 1 {
			for lower := unused &^ higher; lower != 0; lower &= lower - 1 {
				rank := l.rank[cols|lower&-lower|higher&-higher]
				if rank != 0 && !yield(ending{bits.TrailingZeros16(lower), bits.TrailingZeros16(higher), int(rank - 1)}) {
					return
				}
			}
		}
	}
}
