package parity

import "slices"

// withoutCrowded drops the sets that leave one colour's queens too near the centre
// to have a diagonal each. It reports whether any state is left.
//
// Measured from the centre, a queen at (x, y) lies on the diagonals x+y and x-y, and
// (x+y)² + (x-y)² = 2x² + 2y². So the squares of a colour's rows and columns, its
// spread, come to half the squares of its diagonals, which must all differ.
func withoutCrowded(t tile) (tile, bool) {
	b := t.board
	queens := t.evenCols.size() + t.oddRows[0].size()
	return t.within(b.leastSpread(black, queens), b.wholeSpread()-b.leastSpread(white, b.n-queens))
}

// within drops the sets that have no state in which black's spread lies in a range.
func (t tile) within(low, high int) (tile, bool) {
	b := t.board
	lists := []struct {
		sets        *[]set
		parity      int
		least, most int
	}{{sets: &t.evenRows, parity: even}, {sets: &t.oddRows, parity: odd}, {sets: &t.oddCols, parity: odd}}
	least := b.spread(even, t.evenCols)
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
		*list.sets = slices.DeleteFunc(slices.Clone(*list.sets), func(s set) bool {
			spread := b.spread(list.parity, s)
			return most-list.most+spread < low || least-list.least+spread > high
		})
	}
	return t, len(t.evenRows) > 0 && len(t.oddRows) > 0 && len(t.oddCols) > 0
}

// spread is the sum of a set's squared distances from the centre, in half lines.
func (b *board) spread(parity int, s set) (sum int) {
	for ; s != 0; s &= s - 1 {
		distance := 2*b.lines[parity][s.outermost()] - (b.n - 1)
		sum += distance * distance
	}
	return sum
}

// wholeSpread is that of all rows and columns.
func (b *board) wholeSpread() int {
	return 2 * (b.spread(even, b.complement(even, 0)) + b.spread(odd, b.complement(odd, 0)))
}

// leastSpread is that of some queens on their colour's most central diagonals.
func (b *board) leastSpread(colour, queens int) int {
	sum := 0
	// One colour's diagonals are 4 half lines apart, and either cross the centre or pass it at 2.
	for _, missesCentre := range []int{colour, (colour + b.n - 1) % 2} {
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
