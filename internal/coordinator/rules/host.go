package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Evidence is what speaks for a subtotal besides its first count.
type Evidence int

// The kinds of evidence, weakest first. The same kernel on the same host is none.
const (
	Unconfirmed Evidence = iota
	OtherKernel
	OtherHost
)

// Record sums up the disputes that a host has lost, as far as they matter to the run.
func (s Situation) Record(host string) model.Suspect {
	record := model.Suspect{Host: host}
	for _, suspect := range s.Suspects {
		if suspect.Host == host && (suspect.OnlyIn == "" || suspect.OnlyIn == s.Run.UID) {
			record.Losses, record.Grade = record.Losses+suspect.Losses, max(record.Grade, suspect.Grade)
		}
	}
	return record
}

// Required is the evidence that a host's subtotal needs before it may be in a total.
//
// A suspect may check itself with another kernel only where its fault does not look like the
// whole machine's. In a cluster it must have corrected itself, since others were there to ask.
func (s Situation) Required(host string) Evidence {
	switch grade := s.Record(host).Grade; {
	case grade == model.Sound:
		return Unconfirmed
	case grade == model.Corrected, grade == model.Uncorrected && s.Run.Mode == model.Local:
		return OtherKernel
	}
	return OtherHost
}

// Lacking is how many of a share's subtotals do not have the evidence that they need.
func (s Situation) Lacking(share model.Share) int64 {
	switch s.Required(share.Host) {
	case OtherKernel:
		return share.Tasks - share.Confirmed
	case OtherHost:
		return share.Tasks - share.Elsewhere
	}
	return 0
}

// RecountsDue is how many of a run's done tasks must be counted again, or in a recheck may have to be.
func (s Situation) RecountsDue(shares []model.Share) (tasks int64) {
	for _, share := range shares {
		if s.Run.Rechecking {
			tasks += max(s.Lacking(share), share.Tasks-share.Confirmed)
		} else {
			tasks += s.Lacking(share)
		}
	}
	return tasks
}

// Barred reports whether a host's stored subtotals must be withdrawn. A local run may keep
// those counted after the distrust: whoever starts a count there has chosen to use the host.
func (s Situation) Barred(host string) bool {
	return slices.ContainsFunc(s.Bars, func(b model.Bar) bool {
		return b.Host == host && (b.Withdrawing || s.Run.Mode == model.Queued)
	})
}

func (s Situation) refuses(arrival model.Answer) bool {
	distrusted := slices.ContainsFunc(s.Bars, func(b model.Bar) bool { return b.Host == arrival.Host })
	return s.Barred(arrival.Host) || distrusted && arrival.Origin == model.FromImport
}

// Losses grades each host that has a say in a settled task. A host that was never outvoted
// there is Sound, which takes back any earlier loss.
func Losses(answers []model.Answer) (losses []model.Loss) {
	if accepted(answers) == nil {
		return nil
	}
	for _, host := range hostsOf(answers) {
		own := slices.DeleteFunc(slices.Clone(answers), func(a model.Answer) bool { return a.Host != host })
		loss, corrected := model.Loss{Host: host, Task: answers[0].Task}, false
		for _, side := range sidesOf(own) {
			switch {
			case side.first.Verdict != model.Outvoted:
				corrected = true
			case len(side.kernels) > 1:
				loss.Grade = model.Stubborn
			default:
				loss.Grade = max(loss.Grade, model.Uncorrected)
			}
		}
		if corrected && loss.Grade == model.Uncorrected {
			loss.Grade = model.Corrected
		}
		losses = append(losses, loss)
	}
	return losses
}
