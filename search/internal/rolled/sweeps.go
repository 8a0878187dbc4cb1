package rolled

import (
	"math"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// sweeper counts a piece with one sweep for each colour, stretch of rows and stretch of columns.
type sweeper struct {
	piece
	roller *vector.Roller
	rows   *rowPlan
	cols   *colPlan

	factors []uint32 // a line for each slot; zero while the slot is free
	total   tile.Uint128
	exact   bool
}

// countBySweeps keeps at most so many factors, unless one unit needs more.
func countBySweeps(p piece, roller *vector.Roller, room int, stop tile.Stopper) tile.Uint128 {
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

// newSweeper leaves out the shapes in which white's queens are too crowded to have a diagonal each.
func newSweeper(p piece, roller *vector.Roller) *sweeper {
	s := &sweeper{piece: p, roller: roller, rows: p.planRows(), exact: true}
	s.cols = p.planCols(s.whiteNeeds() - s.rows.widestWhite())
	return s
}

func (p piece) whiteNeeds() int { return leastSpread(p.n - 2*p.evenCols.size()) }

func (s *sweeper) size() int { return s.rows.slots * s.cols.width }

func (s *sweeper) line(slot int) []uint32 { return s.factors[slot*s.cols.width:][:s.cols.width] }

func (s *sweeper) run(stop tile.Stopper) {
	if s.size() == 0 || stop.Stopped() {
		return
	}
	s.factors = s.roller.Counts(s.size())
	clear(s.factors)
	var laidOut [2][]*vector.Columns
	for shade, stretches := range s.cols.stretches {
		for _, cols := range stretches {
			laidOut[shade] = append(laidOut[shade], s.roller.Columns(cols.seeds, cols.goals))
		}
	}
	for _, step := range s.rows.steps {
		if goals, rows := s.layOut(step); len(goals) > 0 {
			for i, cols := range laidOut[step.shade] {
				if stop.Stopped() {
					return
				}
				s.sweep(step.shade, goals, rows, s.cols.stretches[step.shade][i], cols)
			}
		}
		for i := 0; i < len(step.goals) && step.shade == tile.White; i++ {
			clear(s.line(step.goals[i].slot))
		}
	}
}

// layOut finds the route to those of a step's goals that are not too crowded.
func (s *sweeper) layOut(step rowStep) ([]rowGoal, *vector.Rows) {
	goals := slices.DeleteFunc(slices.Clone(step.goals), func(goal rowGoal) bool {
		return step.shade == tile.White && grid.Spread(step.seeds, goal.rows)+s.cols.widest < s.whiteNeeds()
	})
	if len(goals) == 0 {
		return nil, nil
	}
	sets := make([]tile.Set, len(goals))
	for i, goal := range goals {
		sets[i] = goal.rows
	}
	return goals, s.roller.Rows(step.seeds, sets)
}

func (s *sweeper) sweep(shade int, goals []rowGoal, rows *vector.Rows, stretch colStretch, cols *vector.Columns) {
	exact := s.roller.Sweep(rows, cols, func(index int, counts []uint32) {
		goal := goals[index]
		if shade == tile.White {
			solutions := dot(s.line(goal.slot)[stretch.start:], counts)
			s.total = s.total.Plus(solutions.Times(s.unitWeight(s.rowsOf(goal.unit))))
			return
		}
		for _, white := range s.rows.partners(goal) {
			s.exact = addFactors(s.line(white.slot), counts, stretch.meetings) && s.exact
		}
	})
	s.exact = s.exact && exact
}

// addFactors reports whether none overflowed.
func addFactors(line, counts []uint32, meetings []meeting) (exact bool) {
	var all uint64
	for _, m := range meetings {
		sum := uint64(line[m.entry]) + uint64(counts[m.goal])*uint64(m.weight)
		line[m.entry], all = uint32(sum), all|sum
	}
	return all <= math.MaxUint32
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
