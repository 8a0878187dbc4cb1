package tight

import "math/bits"

// beams[along][distance] is what a queen attacks in a line at some distance from its own.
var beams = func() (table [MaxN][MaxN]uint64) {
	for along := range table {
		for distance := range table[along] {
			queen := uint64(1) << along
			table[along][distance] = queen | queen<<distance | queen>>distance
		}
	}
	return table
}()

// reach gives, by a free cell's row and column, the rows and the columns in which it attacks
// other free cells. On a tight board those are few, and a queen need look at no others.
type reach [MaxN][MaxN][2]uint64

// measure makes the table right for a node and everything below it.
func (t *reach) measure(s *node) {
	for rest := s.empty[rows]; rest != 0; rest &= rest - 1 {
		row := bits.TrailingZeros64(rest)
		for free := s.free[rows][row]; free != 0; free &= free - 1 {
			col := bits.TrailingZeros64(free)
			t[row][col] = [2]uint64{s.struck(rows, row, col), s.struck(cols, col, row)}
		}
	}
}

func (s *node) struck(direction, index, along int) (lines uint64) {
	for rest := s.empty[direction] &^ (1 << index); rest != 0; rest &= rest - 1 {
		other := bits.TrailingZeros64(rest)
		lines |= lowestIf(rest, s.free[direction][other]&beams[along][max(other-index, index-other)] != 0)
	}
	return lines
}

// lowestIf is a set's lowest member, or nothing. It compiles without a branch.
func lowestIf(set uint64, condition bool) uint64 {
	var keep uint64
	if condition {
		keep = 1
	}
	return set & -set & -keep
}
