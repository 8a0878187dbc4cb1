package parity

import (
	"iter"
	"slices"
)

// tailRows is how many of the last rows are counted without being placed.
const tailRows = 2

// lattice is the sets of grid columns that a search passes through on the way to
// the sets that it must count. Leaving out the others is what saves work when
// symmetry or a fixed queen rules out some Co.
type lattice struct {
	columns set // those in any goal
	goals   int
	levels  [maxGridLines + 1][]set // by size
	rank    []int32                 // by set: 1 + its place in its level, or 0 if it is left out
}

func (l *lattice) build(width, goals int, goal func(index int) set) {
	for size, level := range l.levels {
		for _, cols := range level {
			l.rank[cols] = 0
		}
		l.levels[size] = level[:0]
	}
	if len(l.rank) < 1<<width {
		l.rank = make([]int32, 1<<width)
	}
	l.columns, l.goals = 0, goals
	size := goal(0).size()
	for i := range goals {
		cols := goal(i)
		l.columns, l.levels[size], l.rank[cols] = l.columns|cols, append(l.levels[size], cols), int32(i+1)
	}
	for ; size > 0; size-- {
		below := l.levels[size-1]
		for _, cols := range l.levels[size] {
			for rest := cols; rest != 0; rest &= rest - 1 {
				if fewer := cols ^ rest&-rest; l.rank[fewer] == 0 {
					below, l.rank[fewer] = append(below, fewer), 1
				}
			}
		}
		slices.Sort(below)
		for i, cols := range below {
			l.rank[cols] = int32(i + 1)
		}
		l.levels[size-1] = below
	}
}

// place is that of a set in its level, or -1 if it is left out.
func (l *lattice) place(cols set) int { return int(l.rank[cols] - 1) }

// ending is two cells whose columns complete a set, and the goal that they make of it.
type ending struct{ lower, higher, goal int }

// endings goes through those of a set in the tail's level, by rising higher cell. Each
// column has so many cells.
func (l *lattice) endings(cols set, signs int) iter.Seq[ending] {
	return func(yield func(ending) bool) {
		unused := l.columns &^ cols
		for higher := unused; higher != 0; higher &= higher - 1 {
			for higherSign := range signs {
				for lower := unused &^ higher; lower != 0; lower &= lower - 1 {
					goal := l.place(cols | lower&-lower | higher&-higher)
					for sign := 0; sign < signs && goal >= 0; sign++ {
						if !yield(ending{lower.outermost()*signs + sign, higher.outermost()*signs + higherSign, goal}) {
							return
						}
					}
				}
			}
		}
	}
}
