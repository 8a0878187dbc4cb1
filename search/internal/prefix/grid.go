package prefix

import (
	"iter"
	"math/bits"
)

// Turn is the symmetry that solutions must have, in quarter turns.
type Turn int

// The symmetries.
const (
	NoTurn      Turn = 0
	QuarterTurn Turn = 1
	HalfTurn    Turn = 2
)

const maxN = 32

// lines is a set of rows, columns and diagonals. The cell (r, c) lies on rising
// diagonal r+c and on falling diagonal n-1-r+c.
type lines struct {
	rows, cols      uint32
	rising, falling uint64
}

func (a lines) with(b lines) lines {
	return lines{a.rows | b.rows, a.cols | b.cols, a.rising | b.rising, a.falling | b.falling}
}

func (a lines) meets(b lines) bool {
	return a.rows&b.rows|a.cols&b.cols != 0 || a.rising&b.rising|a.falling&b.falling != 0
}

// grid is a board prepared for searching.
type grid struct {
	n     int
	turn  Turn
	order []int             // the rows, in the order that they are filled
	open  [maxN]uint32      // by row, the cells whose whole orbit can hold queens
	orbit [maxN][maxN]lines // the lines taken by a queen and its turned images
}

func newGrid(open []uint32, turn Turn, firstRow int) grid {
	g := grid{n: len(open), turn: turn}
	for row := range g.n {
		g.order = append(g.order, (firstRow+row)%g.n)
		for col := range g.n {
			if orbit, ok := g.orbitOf(open, row, col); ok {
				g.orbit[row][col] = orbit
				g.open[row] |= 1 << col
			}
		}
	}
	return g
}

// images yields a cell and the cells that the turn carries it to.
func (g *grid) images(row, col int) iter.Seq2[int, int] {
	return func(yield func(r, c int) bool) {
		for r, c := row, col; yield(r, c); {
			for range g.turn {
				r, c = c, g.n-1-r
			}
			if r == row && c == col {
				return
			}
		}
	}
}

// orbitOf fails if an image of the cell is closed or two images attack each other.
func (g *grid) orbitOf(open []uint32, row, col int) (orbit lines, ok bool) {
	for r, c := range g.images(row, col) {
		queen := lines{1 << r, 1 << c, 1 << (r + c), 1 << (g.n - 1 - r + c)}
		if open[r]>>c&1 == 0 || orbit.meets(queen) {
			return lines{}, false
		}
		orbit = orbit.with(queen)
	}
	return orbit, true
}

// place puts queens in the given columns of the first rows. A row that an earlier
// orbit has filled must name that orbit's cell.
func (g *grid) place(cols []int) (taken lines, ok bool) {
	var queens [maxN]uint32
	for depth, col := range cols {
		row := g.order[depth]
		if queens[row] == 1<<col {
			continue
		}
		if taken.meets(g.orbit[row][col]) {
			return lines{}, false
		}
		taken = taken.with(g.orbit[row][col])
		for r, c := range g.images(row, col) {
			queens[r] = 1 << c
		}
	}
	return taken, true
}

// free is the set of columns where a row can take a queen. The taken lines have
// the symmetry, so a free cell's images are free too.
func (g *grid) free(row int, taken lines) uint32 {
	return g.open[row] &^ (taken.cols | uint32(taken.rising>>row) | uint32(taken.falling>>(g.n-1-row)))
}

func (g *grid) full(taken lines) bool { return bits.OnesCount32(taken.rows) == g.n }
