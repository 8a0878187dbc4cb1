package rules

import (
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Doubt is a reason not to show a finished run's total.
type Doubt int

// The doubts. Settling the run deals with all but Conflict, which needs a person.
const (
	NoDoubt      Doubt = iota
	Unjudged           // an answer that differs has not been judged yet
	DamagedTotal       // the total does not match its checksum
	HostInDoubt        // a suspect's subtotals are unconfirmed, or a distrusted host's are still in
	Conflict           // another run of the same problem has another total
)

// Facts are what the gate looks at besides the situation.
type Facts struct {
	Dissent bool          // the inbox has an answer that differs from the accepted one
	Shares  []model.Share // of the run; those of hosts that are sound and trusted may be left out
	Twins   []model.Run   // the runs of the same problem
}

// Gate says whether a run that is stored as done has a total, or for a shard is complete.
// Whatever shows a total must ask it first. With a Conflict it also gives the other run.
func (s Situation) Gate(facts Facts) (Doubt, *model.Run) {
	run := s.Run
	switch {
	case run.State != model.Done:
		return NoDoubt, nil
	case facts.Dissent:
		return Unjudged, nil
	case run.Shard == model.Shard{} && !totalIntact(run):
		return DamagedTotal, nil
	case slices.ContainsFunc(facts.Shares, func(share model.Share) bool { return s.Lacking(share) > 0 || share.Tasks > 0 && s.Barred(share.Host) }):
		return HostInDoubt, nil
	}
	for _, twin := range facts.Twins {
		if other := Claimed(twin); run.Total != nil && other != nil && other.Cmp(run.Total) != 0 {
			return Conflict, &twin
		}
	}
	return NoDoubt, nil
}

// Claimed is the total that a run holds against other runs of its problem, or nil. Reopening
// does not take it back, or a conflict could end without anyone having found the fault.
func Claimed(run model.Run) *big.Int {
	switch {
	case run.State != model.Done:
		return run.FormerTotal
	case totalIntact(run):
		return run.Total
	}
	return nil
}

func totalIntact(run model.Run) bool {
	return run.Total != nil && (run.TotalChecksum == "" || run.TotalChecksum == model.TotalChecksum(run.Fingerprint, run.Total))
}
