package rolled

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// colPlan has each colour's stretches of a piece's band. A line of factors has an entry for each
// goal of each of white's stretches.
type colPlan struct {
	stretches [2][]colStretch // by colour
	width     int             // of a line
	widest    int             // the greatest spread of white's goals
}

type colStretch struct {
	stretch
	goals []tile.Set // ascending
	// Its counts bear on so many entries of a line, from start on.
	start, entries int
	// meetings is black's only. It has one for each cut and Co.
	meetings []meeting
}

// meeting says that black's count for a goal, times a weight, adds to one of its stretch's entries.
type meeting struct {
	entry  uint32
	goal   uint32
	weight uint32
}

// planCols leaves out white's goals that have less than some spread. A grid has at most so many columns
// that a node lacks when it comes to its tail, which must be n/2 or more.
func (p piece) planCols(leastSpread, mostLacking int) *colPlan {
	stretches := func(seeds half) []stretch {
		placed := max(seeds.size()-grid.TailRows, 0)
		return p.stretches(seeds, tile.Even, p.band, min(mostCrossed, mostLacking+placed-p.n/2))
	}
	plan := new(colPlan)
	for _, s := range stretches(p.complement(p.evenCols)) {
		white := colStretch{stretch: s, start: plan.width}
		white.goals = slices.DeleteFunc(p.colGoals(s, p.all), func(goal tile.Set) bool {
			own := grid.Spread(s.seeds, goal)
			plan.widest = max(plan.widest, own)
			return own < leastSpread
		})
		if white.entries = len(white.goals); white.entries > 0 {
			plan.stretches[tile.White], plan.width = append(plan.stretches[tile.White], white), plan.width+white.entries
		}
	}
	for _, s := range stretches(p.evenCols) {
		black := colStretch{stretch: s, goals: p.colGoals(s, 0)}
		for _, white := range plan.stretches[tile.White] {
			p.meet(&black, white)
		}
		if len(black.meetings) > 0 {
			plan.stretches[tile.Black] = append(plan.stretches[tile.Black], black)
		}
	}
	return plan
}

// colGoals lists the shapes that the Co take in a stretch, with some bits flipped.
func (p piece) colGoals(s stretch, flipped half) (goals []tile.Set) {
	for _, oddCols := range p.oddCols {
		for cut := s.first; cut < s.end; cut++ {
			if cut == s.first || p.has(oddCols^flipped, tile.Odd, cut-1) {
				goals = append(goals, p.unrolled(oddCols^flipped, tile.Odd, cut, s.origin))
			}
		}
	}
	slices.Sort(goals)
	return goals
}

// meet takes white's stretches in order.
func (p piece) meet(black *colStretch, white colStretch) {
	both := black.overlap(white.span)
	if both.size() <= 0 {
		return
	}
	if black.entries == 0 {
		black.start = white.start
	}
	for cut := both.first; cut < both.end; cut++ {
		for _, oddCols := range p.oddCols {
			if entry, kept := slices.BinarySearch(white.goals, p.unrolled(p.complement(oddCols), tile.Odd, cut, white.origin)); kept {
				goal, _ := slices.BinarySearch(black.goals, p.unrolled(oddCols, tile.Odd, cut, black.origin))
				black.meetings = append(black.meetings, meeting{uint32(black.entries + entry), uint32(goal), uint32(p.colWeight(oddCols))})
			}
		}
	}
	black.entries += white.entries
}
