package rolled

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// layout is a piece's sweeps. It leaves out the shapes in which white's queens are too crowded to have a diagonal each.
type layout struct {
	piece
	rows *rowPlan
	cols *colPlan
}

// layOut takes mostLacking as planCols does.
func (p piece) layOut(mostLacking int) layout {
	rows := p.planRows()
	return layout{p, rows, p.planCols(p.whiteNeeds()-rows.widestWhite(), mostLacking)}
}

func (p piece) whiteNeeds() int { return leastSpread(p.n - 2*p.evenCols.size()) }

// uncrowded may return the step's own goals.
func (l layout) uncrowded(step rowStep) []rowGoal {
	crowded := func(goal rowGoal) bool { return grid.Spread(step.seeds, goal.rows)+l.cols.widest < l.whiteNeeds() }
	if step.shade == tile.Black || !slices.ContainsFunc(step.goals, crowded) {
		return step.goals
	}
	return slices.DeleteFunc(slices.Clone(step.goals), crowded)
}
