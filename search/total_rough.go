package search

import (
	"context"
	"math/rand/v2"
)

const (
	magnitudeSeed = 1
	crowdSize     = 1 << 16
)

// takenLines has a bit for each row, column and diagonal that holds a queen: 6n bits, for n up to 74.
type takenLines [7]uint64

func (l *takenLines) has(line int) bool { return l[line/64]>>(line%64)&1 != 0 }

func (l *takenLines) meets(other *takenLines) bool {
	for i := range l {
		if l[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

func (l takenLines) with(other *takenLines) takenLines {
	for i := range l {
		l[i] |= other[i]
	}
	return l
}

// roughTotal estimates the count of an empty board by stochastic enumeration. A crowd of partial solutions
// goes down the search tree row by row, and is thinned at random whenever it outgrows crowdSize.
func roughTotal(ctx context.Context, p Problem, seed uint64) (float64, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	crowd, next := []takenLines{{}}, []takenLines(nil)
	// Where distinct and non-square-root terms are unknown, symmetric solutions are too few to matter.
	weight := 1.0
	if p.Kind == Distinct {
		weight /= symmetriesOfTheBoard
	}
	type child struct{ parent, move int32 }
	var children []child
	for step := range p.N {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		// The middle rows have the longest diagonals, so taking them first leaves the fewest dead ends.
		row := p.N/2 + (step+1)/2*(1-step%2*2)
		moves := append([]takenLines{{}}, orbitsInRow(p, row)...) // move 0 is for a row that has its queen
		children = children[:0]
		for parent := range crowd {
			if crowd[parent].has(row) {
				children = append(children, child{int32(parent), 0})
				continue
			}
			for move := 1; move < len(moves); move++ {
				if !crowd[parent].meets(&moves[move]) {
					children = append(children, child{int32(parent), int32(move)})
				}
			}
		}
		// One is drawn from each of equal runs of children, so every child has the same chance.
		kept := min(len(children), crowdSize)
		next = next[:0]
		for i := range int64(kept) {
			drawn := children[(i*int64(len(children))+random.Int64N(int64(len(children))))/int64(kept)]
			next = append(next, crowd[drawn.parent].with(&moves[drawn.move]))
		}
		weight *= max(1, float64(len(children))/crowdSize)
		crowd, next = next, crowd
	}
	return weight * float64(len(crowd)), nil
}

// orbitsInRow lists the ways to put a queen in a row, together with its images under the kind's turn.
func orbitsInRow(p Problem, row int) (orbits []takenLines) {
	n := p.N
	for column := range n {
		var orbit takenLines
		for r, c := row, column; ; {
			var queen takenLines
			for _, line := range []int{r, n + c, 2*n + r + c, 5*n + r - c} {
				queen[line/64] |= 1 << (line % 64)
			}
			if orbit.meets(&queen) {
				break
			}
			orbit = orbit.with(&queen)
			switch p.Kind {
			case HalfTurn:
				r, c = n-1-r, n-1-c
			case QuarterTurn:
				r, c = c, n-1-r
			}
			if r == row && c == column {
				orbits = append(orbits, orbit)
				break
			}
		}
	}
	return orbits
}
