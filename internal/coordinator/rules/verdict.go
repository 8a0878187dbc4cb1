package rules

import (
	"errors"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Doubt is a reason why there is no total.
type Doubt int

// The doubts.
const (
	NoDoubt     Doubt = iota
	Incomplete        // a task has no accepted answer, or must be counted again
	HostInDoubt       // a suspect's or a token's subtotals are unconfirmed, or a distrusted host's are still in
	Misfit            // the subtotals do not add up as they must
	BadPlan           // the plan's own weights do not add up
	Conflict          // another run of the same problem has another total

	// These say that a stored total is behind the facts. Settling the run deals with them.
	Unjudged     // an answer that differs has not been judged yet
	DamagedTotal // the total does not match its checksum
	Unreviewed   // the answers were last read under other rules, or before a host became suspect
)

// Facts sum up all that a total depends on, besides what the situation knows against hosts.
type Facts struct {
	Incomplete bool
	Shares     []model.Share // those that lack nothing may be left out
	// Total is what the accepted answers add up to, unless Misfit says why they do not. A shard has neither.
	Total  *big.Int
	Misfit error
	Rivals []string // the totals that stand against it
}

// Verdict is a total, or what is missing.
type Verdict struct {
	Total  *big.Int
	Doubt  Doubt
	Misfit error  // with that doubt or a BadPlan, what is wrong
	Rival  string // with a Conflict, the other total
}

// Verdict is the one decision on whether facts give a total, for a run, an import and an audit alike.
func (s Situation) Verdict(f Facts) Verdict {
	switch {
	case f.Incomplete:
		return Verdict{Doubt: Incomplete}
	case slices.ContainsFunc(f.Shares, func(share model.Share) bool { return s.Lacking(share) > 0 || share.Tasks > 0 && s.Barred(share.Host) }):
		return Verdict{Doubt: HostInDoubt}
	case f.Misfit != nil:
		return Verdict{Doubt: Misfit, Misfit: f.Misfit}
	case f.Total == nil:
		return Verdict{}
	}
	// Against a published term this adds nothing, and the count is shown beside that term instead.
	if _, published := search.Published(s.Run.Spec.Problem); !published {
		if check := search.CheckTotal(s.Run.Spec.Problem, f.Total); check.Outcome == search.CheckFailed {
			return Verdict{Doubt: Misfit, Misfit: errors.New(check.Reason)}
		}
	}
	for _, rival := range f.Rivals {
		if rival != f.Total.String() {
			return Verdict{Doubt: Conflict, Rival: rival}
		}
	}
	return Verdict{Total: f.Total}
}

// Fits reports whether the sums of all a plan's parts give a total that nothing speaks against.
func (s Situation) Fits(sums []*big.Int) bool {
	total, err := s.Plan.Total(sums)
	return s.Verdict(Facts{Total: total, Misfit: err, Rivals: s.Run.Rivals}).Doubt == NoDoubt
}
