package tile

// A half-turn solution is counted on the folded board: the lines on one side of the
// centre, each of which stands for itself and its image. A queen there takes two diagonals,
// numbered by the sum and the difference of its distances from the centre.
//
// For odd n, a line's parity is that of its distance. For even n the distances are odd
// numbers of half lines, so every line is odd, and there are no seeds.

// MaxFoldedLines is the most lines of one parity on a folded board.
const MaxFoldedLines = 24

// MaxFoldedN is the largest board whose half-turn solutions can be counted.
const MaxFoldedN = 2 * MaxFoldedLines

func newFoldedBoard(n int) *Board {
	b := &Board{N: n, Folded: true}
	for line := range n / 2 {
		parity := Odd
		if n%2 == 1 {
			parity = (n/2 - line) % 2
		}
		b.Lines[parity] = append(b.Lines[parity], line)
	}
	return b
}

// Signs is the number of ways for a queen of one colour to take its two diagonals. For
// even n the other way belongs to the other colour.
func (b *Board) Signs() int { return 1 + b.N%2 }

// GridParity is that of the rows in which a colour's queens take odd columns.
func (b *Board) GridParity(shade int) int {
	if b.N%2 == 0 {
		return Odd
	}
	return 1 - shade
}
