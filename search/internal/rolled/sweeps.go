package rolled

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// sweeper counts a piece with one sweep for each colour, stretch of rows and stretch of columns.
type sweeper struct {
	layout
	roller *vector.Roller

	factors []uint32 // a line for each slot; zero while the slot is free
	share   []uint32 // what one of black's row goals adds to a line
	total   tile.Uint128
	exact   bool
}

// countBySweeps keeps at most so many factors, unless one unit needs more.
func countBySweeps(p piece, roller *vector.Roller, room int, stop tile.Stopper) tile.Uint128 {
	if stop.Stopped() {
		return tile.Uint128{}
	}
	s := newSweeper(p, roller)
	if s.size() > room && p.units() > 1 {
		halves := p.halves()
		return countBySweeps(halves[0], roller, room, stop).Plus(countBySweeps(halves[1], roller, room, stop))
	}
	if s.run(stop); !s.exact {
		return countPlainly(p, stop)
	}
	return s.total
}

func newSweeper(p piece, roller *vector.Roller) *sweeper {
	l := p.layOut(grid.MaxLines)
	return &sweeper{layout: l, roller: roller, share: make([]uint32, l.cols.width), exact: true}
}

func (s *sweeper) size() int { return s.rows.slots * s.cols.width }

func (s *sweeper) line(slot int) []uint32 { return s.factors[slot*s.cols.width:][:s.cols.width] }

func (s *sweeper) run(stop tile.Stopper) {
	if s.size() == 0 {
		return
	}
	s.factors = s.roller.Counts(s.size())
	clear(s.factors)
	var laidOut [2][]*vector.Columns
	for shade, stretches := range s.cols.stretches {
		for _, cols := range stretches {
			if stop.Stopped() {
				return
			}
			laidOut[shade] = append(laidOut[shade], s.roller.Columns(cols.seeds, cols.goals))
		}
	}
	for _, step := range s.rows.steps {
		if stop.Stopped() {
			return
		}
		if goals, rows := s.route(step); len(goals) > 0 {
			for i, cols := range laidOut[step.shade] {
				s.sweep(step.shade, goals, rows, s.cols.stretches[step.shade][i], cols)
			}
		}
		for i := 0; i < len(step.goals) && step.shade == tile.White; i++ {
			clear(s.line(step.goals[i].slot))
		}
	}
}

// route finds the way to those of a step's goals that are not too crowded.
func (s *sweeper) route(step rowStep) ([]rowGoal, *vector.Rows) {
	goals := s.uncrowded(step)
	if len(goals) == 0 {
		return nil, nil
	}
	return goals, s.roller.Rows(step.seeds, setsOf(goals))
}

func (s *sweeper) sweep(shade int, goals []rowGoal, rows *vector.Rows, stretch colStretch, cols *vector.Columns) {
	exact := s.roller.Sweep(rows, cols, func(index int, counts []uint32) {
		goal := goals[index]
		if shade == tile.White {
			solutions := dot(s.line(goal.slot)[stretch.start:], counts)
			s.total = s.total.Plus(solutions.Times(s.unitWeight(s.rowsOf(goal.unit))))
			return
		}
		share := s.share[:stretch.entries]
		s.exact = gatherShare(share, counts, stretch.meetings) && s.exact
		for _, white := range s.rows.partners(goal) {
			s.exact = add(s.line(white.slot)[stretch.start:], share) && s.exact
		}
	})
	s.exact = s.exact && exact
}

// Factors stay below this, so that the sum of two cannot wrap round unseen.
const factorLimit = 1 << 31

// gatherShare sums black's weighted counts over the column cuts, and reports whether all are below factorLimit.
func gatherShare(share, counts []uint32, meetings []meeting) (exact bool) {
	clear(share)
	var all uint64
	for _, m := range meetings {
		sum := uint64(share[m.entry]) + uint64(counts[m.goal])*uint64(m.weight)
		share[m.entry], all = uint32(sum), all|sum
	}
	return all < factorLimit
}

// add reports whether all the sums are below factorLimit.
func add(factors, share []uint32) (exact bool) {
	factors = factors[:len(share)]
	var all uint32
	for i, amount := range share {
		factors[i] += amount
		all |= factors[i]
	}
	return all < factorLimit
}

func dot(factors, counts []uint32) (sum tile.Uint128) {
	factors = factors[:len(counts)]
	for i, count := range counts {
		var carry uint64
		sum.Low, carry = bits.Add64(sum.Low, uint64(factors[i])*uint64(count), 0)
		sum.High += carry
	}
	return sum
}
