package parity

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
func (b *board) balance(parity int, sets ...set) (mean balance) {
	const mostSets = 12
	taken, perLine := min(len(sets), mostSets), 1/float64(b.n)
	for i := range taken {
		for s := sets[(2*i+1)*len(sets)/(2*taken)]; s != 0; s &= s - 1 {
			position := float64(2*b.lines[parity][s.outermost()]-b.n+1) * perLine
			mean.shift += position
			mean.spread += position*position - 1.0/3
		}
	}
	return balance{mean.shift / float64(taken), mean.spread / float64(taken)}
}

func (t tile) balances() (ce, co, re, ro balance) {
	b := t.board
	return b.balance(even, t.evenCols), b.balance(odd, t.oddCols...), b.balance(even, t.evenRows...), b.balance(odd, t.oddRows...)
}

// surplus is how many black queens there are beyond half of all, for each parity.
func (t tile) surplus() float64 {
	return float64(t.evenCols.size()+t.oddRows[0].size())/2 - float64(t.board.n)/4
}

// likelyCount is roughly proportional to a unit's solutions. They are most where
// the colours are evenly mixed, since neither then crowds its diagonals.
func likelyCount(t tile) float64 {
	const floor = 0.01 // keeps every unit within reach, on boards that the fit does not suit
	ce, co, re, ro := t.balances()
	surplus := t.surplus()
	crowding := 1.26*surplus - (ce.spread + co.spread + re.spread + ro.spread)
	rowShift, colShift := re.shift+ro.shift, ce.shift+co.shift
	unevenness := 0.7*surplus*surplus + 0.31*crowding*crowding - 0.35*(re.spread*ro.spread+ce.spread*co.spread) +
		0.18*(rowShift*rowShift+colShift*colShift)
	return float64(len(t.oddCols)) * (math.Exp(-max(unevenness, 0)) + floor)
}

// tilt is positive where black is likely to cost more than white. A colour costs more the
// more queens it has and the further out they lie, and what one gains the other loses.
func (t tile) tilt() float64 {
	ce, _, re, ro := t.balances()
	return 0.9*t.surplus() + 0.45*(ce.spread+re.spread+ro.spread)
}

// likelyCost is roughly proportional to a tile's time.
func likelyCost(t tile) float64 {
	return math.Pow(float64(len(t.evenRows)*len(t.oddRows)*len(t.oddCols)), 0.7) * math.Cosh(t.tilt())
}

// likelyFoldedCount is likelyCount for a folded board, where each line stands for two and nothing
// is shifted. It stays positive for a tile with no Co, as pick needs.
func likelyFoldedCount(t tile) float64 {
	const floor = 0.01
	b := t.board
	surplus := float64(t.evenCols.size()+t.oddRows[0].size()) - float64(b.n/2)/2
	spread := b.balance(even, t.evenCols).spread + b.balance(even, t.evenRows...).spread + b.balance(odd, t.oddRows...).spread
	crowding := 1.26*surplus - 2*spread
	return float64(len(t.oddCols)+1) * (math.Exp(-0.35*surplus*surplus-0.08*crowding*crowding) + floor)
}

func likelyFoldedCost(t tile) float64 { return math.Sqrt(float64(t.units() * (len(t.oddCols) + 1))) }
