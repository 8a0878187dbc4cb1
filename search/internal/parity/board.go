// Package parity counts the queens on black and on white squares apart, and
// multiplies. docs/method.md explains why that is right.
package parity

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

const (
	even = 0
	odd  = 1

	black = 0 // squares whose row and column have the same parity
	white = 1

	maxLines     = 16              // of one parity
	maxGridLines = simd.MaxColumns // on a folded board too
)

// set holds some of the even, or some of the odd, rows or columns. Its highest
// bit is the line nearest the centre, so sets that are close as numbers agree on
// the lines that are searched first.
type set uint32

func (s set) size() int { return bits.OnesCount32(uint32(s)) }

func (s set) innermost() int { return bits.Len32(uint32(s)) - 1 }

func (s set) outermost() int { return bits.TrailingZeros32(uint32(s)) }

// board is the open cells, and the numbering of lines that sets use.
type board struct {
	n     int
	open  []uint32 // by row
	lines [2][]int // by parity, the line that each bit of a set stands for
}

func newBoard(open []uint32) *board {
	b := &board{n: len(open), open: open}
	for line := range b.n {
		b.lines[line%2] = append(b.lines[line%2], line)
	}
	offCentre := func(line int) int { return max(2*line-b.n+1, b.n-1-2*line) }
	for _, lines := range b.lines {
		slices.SortStableFunc(lines, func(x, y int) int { return cmp.Compare(offCentre(y), offCentre(x)) })
	}
	return b
}

func (b *board) complement(parity int, s set) set { return s ^ set(1<<len(b.lines[parity])-1) }

func (b *board) complements(parity int, sets []set) []set {
	others := make([]set, len(sets))
	for i, s := range sets {
		others[i] = b.complement(parity, s)
	}
	return others
}

// mask gives a set as a bit for each line of the board.
func (b *board) mask(parity int, s set) (lines uint32) {
	for ; s != 0; s &= s - 1 {
		lines |= 1 << b.lines[parity][s.outermost()]
	}
	return lines
}

// list gives a set's lines, the innermost first.
func (b *board) list(parity int, s set) []int {
	lines := make([]int, 0, s.size())
	for ; s != 0; s ^= 1 << s.innermost() {
		lines = append(lines, b.lines[parity][s.innermost()])
	}
	return lines
}

// rowSets lists by size, in ascending order, the sets of rows that could hold the
// black queens: each row must have an open cell of the colour that it is given.
func (b *board) rowSets(parity int) (bySize [maxLines + 1][]set) {
	var barred [2]set // by colour
	for bit, row := range b.lines[parity] {
		for colour := range barred {
			if b.open[row]&(0x55555555<<((row+colour)%2)) == 0 {
				barred[colour] |= 1 << bit
			}
		}
	}
	for i := range 1 << len(b.lines[parity]) {
		if s := set(i); s&barred[black] == 0 && b.complement(parity, s)&barred[white] == 0 {
			bySize[s.size()] = append(bySize[s.size()], s)
		}
	}
	return bySize
}

func (b *board) transposed() *board {
	return b.moved(func(row, col int) (int, int) { return col, row })
}

func (b *board) mirrored() *board {
	return b.moved(func(row, col int) (int, int) { return row, b.n - 1 - col })
}

func (b *board) moved(to func(row, col int) (int, int)) *board {
	open := make([]uint32, b.n)
	for row := range b.n {
		for col := range b.n {
			r, c := to(row, col)
			open[r] |= b.open[row] >> col & 1 << c
		}
	}
	return newBoard(open)
}

func (b *board) equal(other *board) bool { return slices.Equal(b.open, other.open) }
