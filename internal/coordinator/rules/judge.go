package rules

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// side is the standing answers to a task that give one subtotal.
type side struct {
	first   *model.Answer
	answers int
	hosts   []string
	kernels []search.Kernel
}

func sidesOf(answers []model.Answer) (sides []side) {
	for i, a := range answers {
		if !a.Stands() {
			continue
		}
		index := slices.IndexFunc(sides, func(s side) bool { return s.first.Subtotal.Cmp(a.Subtotal) == 0 })
		if index < 0 {
			index, sides = len(sides), append(sides, side{first: &answers[i]})
		}
		s := &sides[index]
		s.answers, s.hosts = s.answers+1, withName(s.hosts, a.Host)
		if a.Kernel != "" {
			s.kernels = withName(s.kernels, a.Kernel)
		}
	}
	return sides
}

func (s side) evidence() Evidence {
	switch {
	case len(s.hosts) > 1:
		return OtherHost
	case len(s.kernels) > 1:
		return OtherKernel
	}
	return Unconfirmed
}

// Outcome gives a task's accepted answer, or nil, and what speaks for it.
func Outcome(answers []model.Answer) (*model.Answer, Evidence) {
	winner := accepted(answers)
	if winner == nil || len(answers) == 1 {
		return winner, Unconfirmed
	}
	backers := slices.DeleteFunc(slices.Clone(answers), func(a model.Answer) bool {
		return a.Verdict != model.Accepted && a.Verdict != model.Agrees || a.Subtotal == nil || winner.Subtotal == nil ||
			a.Subtotal.Cmp(winner.Subtotal) != 0
	})
	if len(backers) == 0 {
		return winner, Unconfirmed
	}
	return winner, sidesOf(backers)[0].evidence()
}

// KernelsDecided reports whether one host has outvoted another only by using two kernels.
// A machine that is wrong on all its kernels would do the same.
func KernelsDecided(answers []model.Answer) bool {
	winner, evidence := Outcome(answers)
	return evidence == OtherKernel && slices.ContainsFunc(answers, func(a model.Answer) bool {
		return a.Verdict == model.Outvoted && a.Host != winner.Host
	})
}

func accepted(answers []model.Answer) *model.Answer {
	if i := slices.IndexFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Accepted }); i >= 0 {
		return &answers[i]
	}
	return nil
}

// judge sets the verdicts of one task's answers, given in order of arrival.
func (s Situation) judge(answers []model.Answer) {
	winner := s.winner(answers)
	for i, a := range answers {
		switch {
		case !a.Stands():
		case winner == nil:
			answers[i].Verdict = model.Disputed
		case winner == &answers[i]:
			answers[i].Verdict = model.Accepted
		case a.Subtotal.Cmp(winner.Subtotal) == 0:
			answers[i].Verdict = model.Agrees
		default:
			answers[i].Verdict = model.Outvoted
		}
	}
}

// winner is the first answer of the side that prevails, if one does.
func (s Situation) winner(answers []model.Answer) *model.Answer {
	sides := sidesOf(answers)
	slices.SortStableFunc(sides, func(a, b side) int {
		return cmp.Or(cmp.Compare(len(b.hosts), len(a.hosts)), cmp.Compare(b.evidence(), a.evidence()))
	})
	switch {
	case len(sides) == 0:
		return nil
	case len(sides) == 1:
		// An answer does not become right because the one that contradicted it has gone.
		if slices.ContainsFunc(answers, wasContradicted) && sides[0].evidence() == Unconfirmed {
			return nil
		}
	case len(sides[0].hosts) > len(sides[1].hosts):
	case sides[0].evidence() != OtherKernel || sides[1].evidence() != Unconfirmed || s.awaitsAHost(answers):
		return nil
	}
	return sides[0].first
}

// awaitsAHost reports whether it is too early for kernels to decide: a third host is there
// to be asked, or a party that is there has not had its second count.
func (s Situation) awaitsAHost(answers []model.Answer) bool {
	return slices.ContainsFunc(s.awaited(answers, disputePatience), func(host string) bool { return heard(answers, host) < 2 }) ||
		slices.ContainsFunc(s.Verifying, func(host string) bool { return heard(answers, host) == 1 })
}

// heard is how many standing answers a host has given.
func heard(answers []model.Answer, host string) (times int) {
	for _, a := range answers {
		if a.Stands() && a.Host == host {
			times++
		}
	}
	return times
}

func hostsOf(answers []model.Answer) (hosts []string) {
	for _, a := range answers {
		if a.Stands() {
			hosts = withName(hosts, a.Host)
		}
	}
	return hosts
}
