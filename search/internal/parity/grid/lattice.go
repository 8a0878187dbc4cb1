package grid

import (
	"iter"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// TailRows is how many of the last rows are counted without being placed.
const TailRows = 2

// Lattice is the sets of grid columns that a search passes through on the way to
// the sets that it must count. Leaving out the others is what saves work when
// symmetry or a fixed queen rules out some Co.
type Lattice struct {
	Columns tile.Set // those in any goal
	Goals   int
	Levels  [MaxLines + 1][]tile.Set // by size
	rank    []int32                  // by set: 1 + its place in its level, or 0 if it is left out
}

func (l *Lattice) Build(width, goals int, goal func(index int) tile.Set) {
	for size, level := range l.Levels {
		for _, cols := range level {
			l.rank[cols] = 0
		}
		l.Levels[size] = level[:0]
	}
	if len(l.rank) < 1<<width {
		l.rank = make([]int32, 1<<width)
	}
	l.Columns, l.Goals = 0, goals
	size := goal(0).Size()
	for i := range goals {
		cols := goal(i)
		l.Columns, l.Levels[size], l.rank[cols] = l.Columns|cols, append(l.Levels[size], cols), int32(i+1)
	}
	for ; size > 0; size-- {
		below := l.Levels[size-1]
		for _, cols := range l.Levels[size] {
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
		l.Levels[size-1] = below
	}
}

// Place is that of a set in its level, or -1 if it is left out.
func (l *Lattice) Place(cols tile.Set) int { return int(l.rank[cols] - 1) }

// Ending is two cells whose columns complete a set, and the goal that they make of it.
type Ending struct{ Lower, Higher, Goal int }

// Endings goes through those of a set in the tail's level, by rising higher cell. Each
// column has so many cells.
func (l *Lattice) Endings(cols tile.Set, signs int) iter.Seq[Ending] {
	return func(yield func(Ending) bool) {
		unused := l.Columns &^ cols
		for higher := unused; higher != 0; higher &= higher - 1 {
			for higherSign := range signs {
				for lower := unused &^ higher; lower != 0; lower &= lower - 1 {
					goal := l.Place(cols | lower&-lower | higher&-higher)
					for sign := 0; sign < signs && goal >= 0; sign++ {
						if !yield(Ending{lower.Outermost()*signs + sign, higher.Outermost()*signs + higherSign, goal}) {
							return
						}
					}
				}
			}
		}
	}
}
