package aggregator

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// Real subtotals are skewed, and with fixed queens many are 0. Each trial takes them in another order.
func TestTheIntervalCoversTheTruthAboutAsOftenAsItClaims(t *testing.T) {
	solver := must.Get(search.NewSolver(search.Auto))
	for _, spec := range []search.Spec{
		{Problem: search.Problem{N: 12}, Method: search.Prefix, TasksWanted: 200},
		{Problem: search.Problem{N: 14}, TasksWanted: 200},
		{Problem: search.Problem{N: 15}, TasksWanted: 1000},
		{Problem: search.Problem{N: 14, Kind: search.Distinct}, TasksWanted: 400, DoubleCheck: true},
		{Problem: search.Problem{N: 16, Kind: search.HalfTurn}, TasksWanted: 400},
		{Problem: search.Problem{N: 12, Queens: []board.Cell{{Row: 0, Col: 1}, {Row: 5, Col: 4}}}, TasksWanted: 400},
	} {
		plan := must.Get(search.NewPlan(spec))
		subtotals, sums := make([][]*big.Int, len(plan.Parts())), newTally(plan)
		sums.Stretch = plan.Tasks()
		parts := make([]int, plan.Tasks())
		for task := range plan.Tasks() {
			subtotal := must.Get(solver.Solve(t.Context(), plan, task))
			parts[task] = plan.PartOf(task)
			subtotals[parts[task]] = append(subtotals[parts[task]], subtotal)
			sums.count(plan, model.Answer{Task: task, Subtotal: subtotal}, +1)
		}
		truth := sums.project(plan).Count
		random := rand.New(rand.NewPCG(3, 4))
		for _, percent := range []int64{10, 30, 70} {
			const trials = 500
			var shown, covered int
			for range trials {
				tally := newTally(plan)
				tally.Stretch = plan.Tasks() * percent / 100
				for task := range tally.Stretch {
					left := subtotals[parts[task]][tally.Parts[parts[task]].Tasks:]
					drawn := random.IntN(len(left))
					left[0], left[drawn] = left[drawn], left[0]
					tally.count(plan, model.Answer{Task: task, Subtotal: left[0]}, +1)
				}
				if p := tally.project(plan); p != nil {
					if shown++; p.Low <= truth && truth <= p.High {
						covered++
					}
				}
			}
			if covered < shown*91/100 || percent == 70 && (shown < trials || covered > shown*99/100) {
				t.Errorf("%v at %d%%: covered in %d of the %d trials with a projection", spec.Problem, percent, covered, shown)
			}
		}
	}
}
