package tile

import "math"

// The guesses here steer sampling and the order of work, and never change a count.
// Their constants come from least-squares fits to random pieces for n = 21 to 28, and
// hardly vary with n.

// balance says where a set's lines lie, with the board running from -1 to 1.
type balance struct {
	shift  float64 // the sum of their positions
	spread float64 // the sum of their squares, less that of as many average lines
}

// balance is the mean over a few evenly spaced sets.
func (b *Board) balance(parity int, sets ...Set) (mean balance) {
	const mostSets = 12
	taken, perLine := min(len(sets), mostSets), 1/float64(b.N)
	for i := range taken {
		for s := sets[(2*i+1)*len(sets)/(2*taken)]; s != 0; s &= s - 1 {
			position := float64(2*b.Lines[parity][s.Outermost()]-b.N+1) * perLine
			mean.shift += position
			mean.spread += position*position - 1.0/3
		}
	}
	return balance{mean.shift / float64(taken), mean.spread / float64(taken)}
}

func (t Tile) balances() (ce, co, re, ro balance) {
	b := t.Board
	return b.balance(Even, t.EvenCols), b.balance(Odd, t.OddCols...), b.balance(Even, t.EvenRows...), b.balance(Odd, t.OddRows...)
}

// surplus is how many black queens there are beyond half of all, for each parity.
func (t Tile) surplus() float64 {
	return float64(t.EvenCols.Size()+t.OddRows[0].Size())/2 - float64(t.Board.N)/4
}

// LikelyCount is roughly proportional to a unit's solutions. They are most where
// the colours are evenly mixed, since neither then crowds its diagonals.
func LikelyCount(t Tile) float64 {
	if t.Board.Folded {
		return likelyFoldedCount(t)
	}
	const floor = 0.01 // keeps every unit within reach, on boards that the fit does not suit
	ce, co, re, ro := t.balances()
	surplus := t.surplus()
	crowding := 1.26*surplus - (ce.spread + co.spread + re.spread + ro.spread)
	rowShift, colShift := re.shift+ro.shift, ce.shift+co.shift
	unevenness := 0.7*surplus*surplus + 0.31*crowding*crowding - 0.35*(re.spread*ro.spread+ce.spread*co.spread) +
		0.18*(rowShift*rowShift+colShift*colShift)
	return float64(len(t.OddCols)) * (math.Exp(-max(unevenness, 0)) + floor)
}

// tilt is positive where black is likely to cost more than white. A colour costs more the
// more queens it has and the further out they lie, and what one gains the other loses.
func (t Tile) tilt() float64 {
	ce, _, re, ro := t.balances()
	return 0.9*t.surplus() + 0.45*(ce.spread+re.spread+ro.spread)
}

// LikelyCost is roughly proportional to a tile's time.
func LikelyCost(t Tile) float64 {
	if t.Board.Folded {
		return math.Sqrt(float64(t.Units() * (len(t.OddCols) + 1)))
	}
	return math.Pow(float64(len(t.EvenRows)*len(t.OddRows)*len(t.OddCols)), 0.7) * math.Cosh(t.tilt())
}

// likelyFoldedCount is LikelyCount for a folded board, where each line stands for two and nothing
// is shifted. It stays positive for a tile with no Co, as Pick needs.
func likelyFoldedCount(t Tile) float64 {
	const floor = 0.01
	b := t.Board
	surplus := float64(t.EvenCols.Size()+t.OddRows[0].Size()) - float64(b.N/2)/2
	spread := b.balance(Even, t.EvenCols).spread + b.balance(Even, t.EvenRows...).spread + b.balance(Odd, t.OddRows...).spread
	crowding := 1.26*surplus - 2*spread
	return float64(len(t.OddCols)+1) * (math.Exp(-0.35*surplus*surplus-0.08*crowding*crowding) + floor)
}
