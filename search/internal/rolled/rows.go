package rolled

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// rowPlan orders a piece's sweeps along the row cuts. Black's counts are summed into a line of
// factors for each of white's row shapes, and white's sweep follows as soon as its lines are complete.
// So only the lines near one cut are kept, and they take turns at a few slots.
type rowPlan struct {
	steps []rowStep
	slots int
	// whiteAt has white's goal for each unit and row cut.
	whiteAt [][MaxN + 1]*rowGoal
}

// rowStep is a stretch of one seed row set, and the shapes that the other parity's sets take in it.
type rowStep struct {
	stretch
	shade int
	goals []rowGoal
}

type rowGoal struct {
	rows tile.Set
	unit int
	cuts span
	slot int // white's only
}

// firstCut is the least that any set has.
const firstCut = -1

func (p piece) planRows() *rowPlan {
	plan := &rowPlan{whiteAt: make([][MaxN + 1]*rowGoal, p.units())}
	cuts, allCuts := make([]span, len(p.oddRows)), span{p.n, firstCut}
	for odd, oddRows := range p.oddRows {
		cuts[odd] = p.cuts(oddRows, tile.Odd)
		allCuts = span{min(allCuts.first, cuts[odd].first), max(allCuts.end, cuts[odd].end)}
		for _, s := range p.stretches(p.complement(oddRows), tile.Odd, cuts[odd], mostCrossed) {
			step := newRowStep(s, tile.White, len(p.evenRows))
			for even, evenRows := range p.evenRows {
				step.addGoals(p.ring, p.complement(evenRows), tile.Even, p.unit(even, odd), s.span)
			}
			plan.add(step)
		}
	}
	for even, evenRows := range p.evenRows {
		for _, s := range p.stretches(evenRows, tile.Even, allCuts, mostCrossed) {
			step := newRowStep(s, tile.Black, len(p.oddRows))
			for odd, oddRows := range p.oddRows {
				step.addGoals(p.ring, oddRows, tile.Odd, p.unit(even, odd), s.overlap(cuts[odd]))
			}
			plan.add(step)
		}
	}
	slices.SortStableFunc(plan.steps, func(a, b rowStep) int { return cmp.Compare(a.due(), b.due()) })
	plan.assignSlots()
	return plan
}

// newRowStep has room for the shapes of so many sets, which change as each grid line is crossed.
func newRowStep(s stretch, shade, sets int) rowStep {
	return rowStep{s, shade, make([]rowGoal, 0, sets*(1+s.size()/2))}
}

func (s *rowStep) addGoals(r *ring, rows half, parity, unit int, cuts span) {
	for cut := cuts.first; cut < cuts.end; cut++ {
		if cut == cuts.first || r.has(rows, parity, cut-1) {
			s.goals = append(s.goals, rowGoal{rows: r.unrolled(rows, parity, cut, s.origin), unit: unit, cuts: span{cut, cut}, slot: noSlot})
		}
		s.goals[len(s.goals)-1].cuts.end++
	}
}

func setsOf(goals []rowGoal) []tile.Set {
	sets := make([]tile.Set, len(goals))
	for i, goal := range goals {
		sets[i] = goal.rows
	}
	return sets
}

func (p *rowPlan) add(step rowStep) {
	if len(step.goals) > 0 {
		p.steps = append(p.steps, step)
	}
	for i := 0; i < len(step.goals) && step.shade == tile.White; i++ {
		goal := &step.goals[i]
		for cut := goal.cuts.first; cut < goal.cuts.end; cut++ {
			p.whiteAt[goal.unit][cut-firstCut] = goal
		}
	}
}

// due puts black's step before the first of its cuts, and white's after the last.
func (s rowStep) due() int {
	if s.shade == tile.Black {
		return 2 * s.first
	}
	return 2*s.end - 1
}

const noSlot = -1

// partners is white's goals at the cuts of one of black's.
func (p *rowPlan) partners(black rowGoal) []*rowGoal {
	return p.whiteAt[black.unit][black.cuts.first-firstCut : black.cuts.end-firstCut]
}

func (p *rowPlan) assignSlots() {
	var free []int
	for _, step := range p.steps {
		for _, goal := range step.goals {
			if step.shade == tile.White {
				free = append(free, goal.slot)
				continue
			}
			for _, white := range p.partners(goal) {
				switch last := len(free) - 1; {
				case white.slot != noSlot:
				case last >= 0:
					white.slot, free = free[last], free[:last]
				default:
					white.slot, p.slots = p.slots, p.slots+1
				}
			}
		}
	}
}

// widestWhite is the greatest spread of any of white's row shapes.
func (p *rowPlan) widestWhite() (widest int) {
	for _, step := range p.steps {
		for i := 0; i < len(step.goals) && step.shade == tile.White; i++ {
			widest = max(widest, grid.Spread(step.seeds, step.goals[i].rows))
		}
	}
	return widest
}
