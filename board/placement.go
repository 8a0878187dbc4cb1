package board

import (
	"cmp"
	"iter"
	"slices"
)

// MaxSize is the number of rows of the largest board that this package reads.
const MaxSize = 1000

// Placement is a set of different cells on a board of Size rows and columns.
type Placement struct {
	Size  int
	Cells []Cell
	// Notation is how the cells were written, so that answers can be written the same way.
	Notation Notation
}

// FromPermutation puts one queen in each row, in the column that columns gives for it.
func FromPermutation(columns []int) Placement {
	cells := make([]Cell, len(columns))
	for row, col := range columns {
		cells[row] = Cell{Row: row, Col: col}
	}
	return Placement{Size: len(columns), Cells: cells}
}

// Name writes a cell in the placement's notation.
func (p Placement) Name(c Cell) string { return p.Notation.Format(c, p.Size) }

// Line is the kind of line along which two cells see each other.
type Line string

// The lines along which a queen moves.
const (
	Row      Line = "row"
	Column   Line = "column"
	Diagonal Line = "diagonal"
)

func sharedLine(a, b Cell) (Line, bool) {
	switch {
	case a.Row == b.Row:
		return Row, true
	case a.Col == b.Col:
		return Column, true
	case a.Row-a.Col == b.Row-b.Col, a.Row+a.Col == b.Row+b.Col:
		return Diagonal, true
	}
	return "", false
}

// Attack is a pair of queens on one line.
type Attack struct {
	A, B Cell
	Line Line
}

// Attacks yields every pair of queens that share a line, whether or not a third stands between them.
func (p Placement) Attacks() iter.Seq[Attack] {
	return func(yield func(Attack) bool) {
		for i, a := range p.Cells {
			for _, b := range p.Cells[i+1:] {
				if line, ok := sharedLine(a, b); ok && !yield(Attack{A: a, B: b, Line: line}) {
					return
				}
			}
		}
	}
}

// IsSolution reports whether there are Size queens and no two share a line.
func (p Placement) IsSolution() bool {
	if len(p.Cells) != p.Size {
		return false
	}
	for range p.Attacks() {
		return false
	}
	return true
}

// Attackers returns the queens with a clear line to target, in the placement's order.
func (p Placement) Attackers(target Cell) []Cell {
	queens := setOf(p.Cells)
	var seen []Cell
	for _, step := range directions {
		for c := range p.ray(target, step) {
			if queens[c] {
				seen = append(seen, c)
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Cells), func(c Cell) bool { return !slices.Contains(seen, c) })
}

// Attacked returns the empty cells that some queen can reach, row by row.
func (p Placement) Attacked() []Cell {
	queens := setOf(p.Cells)
	var reached []Cell
	for _, queen := range p.Cells {
		for _, step := range directions {
			for c := range p.ray(queen, step) {
				if queens[c] {
					break
				}
				reached = append(reached, c)
			}
		}
	}
	slices.SortFunc(reached, func(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
	return slices.Compact(reached)
}

var directions = [...]Cell{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// ray yields the cells after start, a step at a time, up to the board's edge.
func (p Placement) ray(start, step Cell) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for c := start; ; {
			c = Cell{Row: c.Row + step.Row, Col: c.Col + step.Col}
			if !p.holds(c) || !yield(c) {
				return
			}
		}
	}
}

func (p Placement) holds(c Cell) bool {
	return c.Row >= 0 && c.Row < p.Size && c.Col >= 0 && c.Col < p.Size
}

func setOf(cells []Cell) map[Cell]bool {
	set := make(map[Cell]bool, len(cells))
	for _, c := range cells {
		set[c] = true
	}
	return set
}
