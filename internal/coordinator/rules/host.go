package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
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

func (s Situation) suspect(host string) bool { return s.Record(host).Grade != model.Sound }

func (s Situation) suspectHosts() (hosts []string) {
	for _, suspect := range s.Suspects {
		if s.suspect(suspect.Host) {
			hosts = withName(hosts, suspect.Host)
		}
	}
	return hosts
}

// Required is the evidence that a host's record calls for before its subtotal may be in a total.
// A suspect may check itself with another kernel only if it has shown that its fault comes and goes.
func (s Situation) Required(host string) Evidence {
	switch s.Record(host).Grade {
	case model.Sound:
		return Unconfirmed
	case model.Corrected:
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
	if s.Run.Spec.DoubleCheck {
		return share.Lone[1-believedPass(share)]
	}
	return share.Lone[0]
}

// believedPass is the pass of a double check in which a token's word is enough, since other hosts' work in the other pass checks it.
func believedPass(share model.Share) int {
	if share.Lone[1] > share.Lone[0] {
		return 1
	}
	return 0
}

// believes reports whether a borrowed answer needs no other host, as far as is known.
func (s Situation) believes(a model.Answer) bool {
	i := slices.IndexFunc(s.Shares, func(share model.Share) bool { return share.Host == a.Host })
	return s.Run.Spec.DoubleCheck && !s.suspect(a.Host) && (i < 0 || s.Lacking(s.Shares[i]) == 0 || believedPass(s.Shares[i]) == s.Pass(a.Task))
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
