package export

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
)

// Check is one that needs only the plan and the total.
type Check struct {
	Name string `json:"name"`
	search.TotalCheck
}

// checkTotal lists the checks that the verdict has made, and makes those that only an audit does. One that fails is a finding.
func (l *Ledger) checkTotal(ctx context.Context, total *big.Int) ([]Check, error) {
	problem := l.Plan.Spec().Problem
	magnitude, err := search.CheckMagnitude(ctx, problem, total)
	if err != nil {
		return nil, err
	}
	checks := []Check{{"others", compareWithOthers(problem, total)}, {"symmetry", search.CheckTotal(problem, total)}, {"weights", l.weights()}, {"estimate", magnitude}}
	for _, check := range checks {
		if check.Outcome == search.CheckFailed {
			l.Findings.add(Finding{Fault: BadTotal, Message: check.Reason + "; --recount all finds the wrong subtotals"})
			break
		}
	}
	return checks, nil
}

func compareWithOthers(problem search.Problem, total *big.Int) search.TotalCheck {
	switch c := report.Compare(problem, total); {
	case !c.Made():
		return search.TotalCheck{Outcome: search.CheckNotApplicable, Reason: "no other count is known"}
	case c.Differs():
		return search.TotalCheck{Outcome: search.CheckFailed, Reason: fmt.Sprintf("the total %s %s", total, c.Finding())}
	default:
		return search.TotalCheck{Outcome: search.CheckPassed, Reason: "the total " + c.Finding()}
	}
}

// weights describes a check that the verdict has made.
func (l *Ledger) weights() search.TotalCheck {
	if !slices.ContainsFunc(l.Plan.Parts(), func(part search.Part) bool { return part.Kind == search.All }) || l.Plan.Spec().Method != search.Parity {
		return search.TotalCheck{Outcome: search.CheckNotApplicable, Reason: "the plan has no weighted states to add up"}
	}
	return search.TotalCheck{Outcome: search.CheckPassed, Reason: "the plan's weights add up to the number of states"}
}
