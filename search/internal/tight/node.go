// Package tight searches boards on which few cells are open. It always branches on the
// row or column with the fewest free cells, and gives up as soon as one has none.
//
// It shares no code with the other methods, so that it can check them.
package tight

import (
	"iter"
	"math/bits"
)

// MaxN is the largest board.
const MaxN = 64

// Turn is the symmetry that solutions must have, in quarter turns.
type Turn int

// The symmetries.
const (
	NoTurn      Turn = 0
	QuarterTurn Turn = 1
	HalfTurn    Turn = 2
)

// The directions of lines.
const rows, cols = 0, 1

// line is a row or a column.
type line struct{ direction, index int }

// cell gives the row and column of the line's cell at some place along it.
func (l line) cell(along int) (row, col int) {
	if l.direction == rows {
		return l.index, along
	}
	return along, l.index
}

// node is a board with some queens placed.
type node struct {
	empty  [2]uint64       // by direction, the lines that have no queen
	free   [2][MaxN]uint64 // for each empty line, the places along it that can take one
	queens [MaxN]uint8     // for each other row, its queen's column
}

func (s *node) solved() bool { return s.empty[rows] == 0 }

func (s *node) freeIn(l line) uint64 { return s.free[l.direction][l.index] }

// fewest gives the first empty line of a direction with the fewest free cells, and their number.
func (s *node) fewest(direction int) (best line, choices int) {
	choices = MaxN + 1
	for rest := s.empty[direction]; rest != 0; rest &= rest - 1 {
		index := bits.TrailingZeros64(rest)
		if here := bits.OnesCount64(s.free[direction][index]); here < choices {
			best, choices = line{direction, index}, here
		}
	}
	return best, choices
}

// tightest is the line to branch on. On a tie, a row goes before a column.
func (s *node) tightest() (best line, choices int) {
	best, choices = s.fewest(rows)
	if other, fewer := s.fewest(cols); fewer < choices {
		return other, fewer
	}
	return best, choices
}

func (s *node) put(row, col int) {
	s.queens[row] = uint8(col)
	s.strike(rows, row, col)
	s.strike(cols, col, row)
}

// strike takes what a queen attacks out of the lines of one direction.
func (s *node) strike(direction, index, along int) {
	s.empty[direction] &^= 1 << index
	queen := uint64(1) << along
	for rest := s.empty[direction]; rest != 0; rest &= rest - 1 {
		other := bits.TrailingZeros64(rest)
		distance := uint(max(other-index, index-other)) % MaxN
		s.free[direction][other] &^= queen | queen<<distance | queen>>distance
	}
}

// grid is a board prepared for searching.
type grid struct {
	n    int
	turn Turn
}

// root is the board before any queen is placed.
func (g *grid) root(open []uint64) (root node) {
	all := ^uint64(0) >> (MaxN - g.n)
	root.empty = [2]uint64{all, all}
	for row := range g.n {
		for col := range g.n {
			if g.orbitFits(open, row, col) {
				root.free[rows][row] |= 1 << col
				root.free[cols][col] |= 1 << row
			}
		}
	}
	return root
}

func (g *grid) turned(row, col int) (r, c int) {
	for range g.turn {
		row, col = col, g.n-1-row
	}
	return row, col
}

// orbit yields a cell and the cells that the turn carries it to.
func (g *grid) orbit(row, col int) iter.Seq2[int, int] {
	return func(yield func(r, c int) bool) {
		for r, c := row, col; yield(r, c); {
			if r, c = g.turned(r, c); r == row && c == col {
				return
			}
		}
	}
}

// orbitFits reports whether a cell and its images are open and do not attack each other.
func (g *grid) orbitFits(open []uint64, row, col int) bool {
	for r, c := range g.orbit(row, col) {
		attacks := r == row || c == col || r-c == row-col || r+c == row+col
		if open[r]>>c&1 == 0 || attacks && (r != row || c != col) {
			return false
		}
	}
	return true
}

// place puts a queen and its images on a free cell. A node has the symmetry, so the images are free too.
func (g *grid) place(s *node, l line, along int) {
	for r, c := range g.orbit(l.cell(along)) {
		s.put(r, c)
	}
}

// placeForced fills lines that have one free cell until there are none, and fails if a line has no free cell.
func (g *grid) placeForced(s *node) bool {
	for !s.solved() {
		l, choices := s.tightest()
		if choices != 1 {
			return choices > 0
		}
		g.place(s, l, nth(s.freeIn(l), 0))
	}
	return true
}

// nth gives the place of a set's member of some rank, counting from 0.
func nth(set uint64, rank int) int {
	for range rank {
		set &= set - 1
	}
	return bits.TrailingZeros64(set)
}
