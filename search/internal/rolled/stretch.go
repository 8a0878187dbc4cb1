package rolled

import (
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// mostCrossed is the most grid lines that change edges within a stretch. Each doubles a lattice's index.
const mostCrossed = 5

// stretch is a run of cuts that leave a colour's seed lines in place, so that one sweep serves them all.
// Its sets are unrolled: bit i is for the grid line origin+2i, or for the seed line just before that.
type stretch struct {
	span
	origin int
	seeds  tile.Set
}

// stretches divides some cuts, so that each crosses at most so many grid lines. Those are of the other parity than the seeds.
func (r *ring) stretches(seeds half, parity int, cuts span, crossed int) (all []stretch) {
	for cut := cuts.first; cut < cuts.end; cut++ {
		if len(all) == 0 || r.has(seeds, parity, cut-1) || cut > all[len(all)-1].origin+2*crossed {
			origin := nextLine(cut, 1-parity)
			all = append(all, stretch{span{cut, cut}, origin, r.unrolled(seeds, parity, cut, origin)})
		}
		all[len(all)-1].end++
	}
	return all
}

// nextLine is the first of a parity on the board of a cut.
func nextLine(cut, parity int) int { return cut + (cut^parity)&1 }

// unrolled is where a set's lines lie on the board of a cut.
func (r *ring) unrolled(s half, parity, cut, origin int) tile.Set {
	first := nextLine(cut, parity)
	return tile.Set(r.turned(s, r.n/2-(first+r.n)%r.n/2)) << ((first - origin + 1) / 2)
}

// leastSpread is what the spreads of a colour's rows and columns must add up to. For queens x rows and y columns
// apart, 2x² + 2y² = (x+y)² + (x-y)², and the diagonals of either direction lie at least 2 apart.
func leastSpread(queens int) int { return queens * queens * (queens*queens - 1) / 3 }
