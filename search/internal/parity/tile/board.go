package tile

import (
	"cmp"
	"slices"
)

// The parities of lines.
const (
	Even = 0
	Odd  = 1
)

// The colours of squares.
const (
	Black = 0 // squares whose row and column have the same parity
	White = 1
)

// MaxLines is the most lines of one parity on a whole board.
const MaxLines = 16

// Board is the open cells, and the numbering of lines that sets use.
type Board struct {
	N      int
	Folded bool
	Open   []uint32 // by row; nil if it is folded
	Lines  [2][]int // by parity, the line that each bit of a set stands for
}

// AllOpen is the open cells of an empty board.
func AllOpen(n int) []uint32 { return slices.Repeat([]uint32{uint32(1<<n - 1)}, n) }

func newBoard(open []uint32) *Board {
	b := &Board{N: len(open), Open: open}
	for line := range b.N {
		b.Lines[line%2] = append(b.Lines[line%2], line)
	}
	offCentre := func(line int) int { return max(2*line-b.N+1, b.N-1-2*line) }
	for _, lines := range b.Lines {
		slices.SortStableFunc(lines, func(x, y int) int { return cmp.Compare(offCentre(y), offCentre(x)) })
	}
	return b
}

func (b *Board) Complement(parity int, s Set) Set { return s ^ Set(1<<len(b.Lines[parity])-1) }

func (b *Board) Complements(parity int, sets []Set) []Set {
	others := make([]Set, len(sets))
	for i, s := range sets {
		others[i] = b.Complement(parity, s)
	}
	return others
}

// Mask gives a set as a bit for each line of the board.
func (b *Board) Mask(parity int, s Set) (lines uint32) {
	for ; s != 0; s &= s - 1 {
		lines |= 1 << b.Lines[parity][s.Outermost()]
	}
	return lines
}

// List gives a set's lines, the innermost first.
func (b *Board) List(parity int, s Set) []int {
	lines := make([]int, 0, s.Size())
	for ; s != 0; s ^= 1 << s.Innermost() {
		lines = append(lines, b.Lines[parity][s.Innermost()])
	}
	return lines
}

// rowSets lists by size, in ascending order, the sets of rows that could hold the
// black queens: each row must have an open cell of the colour that it is given.
func (b *Board) rowSets(parity int) (bySize [MaxLines + 1][]Set) {
	var barred [2]Set // by colour
	for bit, row := range b.Lines[parity] {
		for colour := range barred {
			if b.Open[row]&(0x55555555<<((row+colour)%2)) == 0 {
				barred[colour] |= 1 << bit
			}
		}
	}
	for i := range 1 << len(b.Lines[parity]) {
		if s := Set(i); s&barred[Black] == 0 && b.Complement(parity, s)&barred[White] == 0 {
			bySize[s.Size()] = append(bySize[s.Size()], s)
		}
	}
	return bySize
}

func (b *Board) transposed() *Board {
	return b.moved(func(row, col int) (int, int) { return col, row })
}

func (b *Board) mirrored() *Board {
	return b.moved(func(row, col int) (int, int) { return row, b.N - 1 - col })
}

func (b *Board) moved(to func(row, col int) (int, int)) *Board {
	open := make([]uint32, b.N)
	for row := range b.N {
		for col := range b.N {
			r, c := to(row, col)
			open[r] |= b.Open[row] >> col & 1 << c
		}
	}
	return newBoard(open)
}

func (b *Board) equal(other *Board) bool { return slices.Equal(b.Open, other.Open) }
