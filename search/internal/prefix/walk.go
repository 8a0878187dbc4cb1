package prefix

import (
	"math/big"
	"math/bits"
)

// Subtrees of fewer rows take well under a millisecond, and do not look for a stop.
const rowsBetweenStops = 11

// walk counts the solutions under one prefix.
type walk struct {
	*grid
	stop      <-chan struct{}
	high, low uint64 // 128 bits hold 32!, which bounds every count
}

func (w *walk) found() *big.Int {
	total := new(big.Int).SetUint64(w.high)
	return total.Lsh(total, 64).Add(total, new(big.Int).SetUint64(w.low))
}

func (w *walk) add(solutions uint64) {
	var carry uint64
	w.low, carry = bits.Add64(w.low, solutions, 0)
	w.high += carry
}

// from fills the rows from the given depth on, an orbit at a time.
func (w *walk) from(depth int, taken lines) {
	if w.full(taken) {
		w.add(1)
		return
	}
	if w.n-bits.OnesCount32(taken.rows) > rowsBetweenStops {
		select {
		case <-w.stop:
			return
		default:
		}
	} else if w.turn == NoTurn {
		w.add(w.single(w.order[depth:], taken.cols, taken.rising, taken.falling))
		return
	}
	for taken.rows>>w.order[depth]&1 == 1 {
		depth++
	}
	row := w.order[depth]
	for free := w.free(row, taken); free != 0; free &= free - 1 {
		w.from(depth+1, taken.with(w.orbit[row][bits.TrailingZeros32(free)]))
	}
}

// single is the same search where every orbit is one queen, which is nearly all of the work.
func (g *grid) single(rows []int, cols uint32, rising, falling uint64) (solutions uint64) {
	down, up := uint(rows[0])%maxN, uint(g.n-1-rows[0])%maxN
	free := g.open[down] &^ (cols | uint32(rising>>down) | uint32(falling>>up))
	if len(rows) == 1 {
		return uint64(bits.OnesCount32(free))
	}
	for ; free != 0; free &= free - 1 {
		queen := free & -free
		solutions += g.single(rows[1:], cols|queen, rising|uint64(queen)<<down, falling|uint64(queen)<<up)
	}
	return solutions
}
