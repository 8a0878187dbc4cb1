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

func (l layout) uncrowded(step rowStep) []rowGoal {
	return slices.DeleteFunc(slices.Clone(step.goals), func(goal rowGoal) bool {
		return step.shade == tile.White && grid.Spread(step.seeds, goal.rows)+l.cols.widest < l.whiteNeeds()
	})
}
