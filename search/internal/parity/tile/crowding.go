package tile

import "slices"

// WithoutCrowded drops the sets that leave one colour's queens too near the centre
// to have a diagonal each. It reports whether any state is left.
//
// Measured from the centre, a queen at (x, y) lies on the diagonals x+y and x-y, and
// (x+y)² + (x-y)² = 2x² + 2y². So the squares of a colour's rows and columns, its
// spread, come to half the squares of its diagonals, which must all differ.
func (t Tile) WithoutCrowded() (Tile, bool) {
	b := t.Board
	queens := t.EvenCols.Size() + t.OddRows[0].Size()
	return t.within(b.leastSpread(Black, queens), b.wholeSpread()-b.leastSpread(White, len(b.Lines[Even])+len(b.Lines[Odd])-queens))
}

// within drops the sets that have no state in which black's spread lies in a range.
func (t Tile) within(low, high int) (Tile, bool) {
	b := t.Board
	lists := []struct {
		sets        *[]Set
		parity      int
		least, most int
	}{{sets: &t.EvenRows, parity: Even}, {sets: &t.OddRows, parity: Odd}, {sets: &t.OddCols, parity: Odd}}
	least := b.spread(Even, t.EvenCols)
	most := least
	for i := range lists {
		list := &lists[i]
		list.least = b.wholeSpread()
		for _, s := range *list.sets {
			spread := b.spread(list.parity, s)
			list.least, list.most = min(list.least, spread), max(list.most, spread)
		}
		least, most = least+list.least, most+list.most
	}
	for _, list := range lists {
		*list.sets = slices.DeleteFunc(slices.Clone(*list.sets), func(s Set) bool {
			spread := b.spread(list.parity, s)
			return most-list.most+spread < low || least-list.least+spread > high
		})
	}
	return t, len(t.EvenRows) > 0 && len(t.OddRows) > 0 && len(t.OddCols) > 0
}

// spread is the sum of a set's squared distances from the centre, in half lines.
func (b *Board) spread(parity int, s Set) (sum int) {
	for ; s != 0; s &= s - 1 {
		distance := 2*b.Lines[parity][s.Outermost()] - (b.N - 1)
		sum += distance * distance
	}
	return sum
}

// wholeSpread is that of all rows and columns.
func (b *Board) wholeSpread() int {
	return 2 * (b.spread(Even, b.Complement(Even, 0)) + b.spread(Odd, b.Complement(Odd, 0)))
}

// leastSpread is that of some queens on their colour's most central diagonals.
func (b *Board) leastSpread(colour, queens int) int {
	if b.Folded {
		return b.leastFoldedSpread(colour, queens)
	}
	sum := 0
	// One colour's diagonals are 4 half lines apart, and either cross the centre or pass it at 2.
	for _, missesCentre := range []int{colour, (colour + b.N - 1) % 2} {
		for i := range queens {
			distance := 4 * ((i + 1) / 2)
			if missesCentre == 1 {
				distance = 2 + 4*(i/2)
			}
			sum += distance * distance
		}
	}
	return sum / 2
}

func (b *Board) leastFoldedSpread(colour, queens int) (spread int) {
	for i := range queens {
		// The two families' most central diagonals, in whole lines.
		first, second := 2*i+1, 2*i+2
		if b.N%2 == 1 {
			first, second = 2*i+2-colour, 2*i+2-colour
		}
		spread += 2 * (first*first + second*second)
	}
	return spread
}
