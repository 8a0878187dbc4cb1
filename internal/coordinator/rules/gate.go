package rules

import (
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Gate is the verdict on a run that is stored as done, without reading its answers again. Whatever shows a
// total must ask it first. dissent means that the inbox has an answer that differs from the accepted one.
func (s Situation) Gate(dissent bool, shares []model.Share, twins []model.Run) Verdict {
	switch run := s.Run; {
	case run.State != model.Done:
		return Verdict{}
	case dissent:
		return Verdict{Doubt: Unjudged}
	case run.Shard == model.Shard{} && !totalIntact(run):
		return Verdict{Doubt: DamagedTotal}
	}
	verdict := s.Verdict(Facts{Shares: shares, Total: s.Run.Total, Rivals: Claims(twins)})
	if verdict.Doubt != HostInDoubt && (s.Run.Outdated || s.suspectsMayBackEachOther(shares)) {
		return Verdict{Doubt: Unreviewed}
	}
	return verdict
}

// suspectsMayBackEachOther is for what shares do not show: which host confirmed a subtotal.
func (s Situation) suspectsMayBackEachOther(shares []model.Share) bool {
	suspects := s.suspectHosts()
	return s.Run.Progress.Borrowed && len(suspects) > 1 &&
		slices.ContainsFunc(suspects, func(host string) bool { return !slices.Contains(s.Run.Weighed, host) }) &&
		slices.ContainsFunc(shares, func(share model.Share) bool { return share.Tasks > 0 && s.suspect(share.Host) })
}

// Claims lists the totals that some runs hold against others of their problem.
func Claims(runs []model.Run) (totals []string) {
	for _, run := range runs {
		if total := Claimed(run); total != nil {
			totals = withName(totals, total.String())
		}
	}
	return totals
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
