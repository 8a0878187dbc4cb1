package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Evidence is what speaks for a subtotal besides its first count.
type Evidence int

// The kinds of evidence, weakest first. The same kernel on the same host is none.
const (
	Unconfirmed Evidence = iota
	OtherKernel
	OtherHost
)

// side is the standing answers to a task that give one subtotal.
type side struct {
	first   *model.Answer
	hosts   []string
	own     []string // those of the hosts that are known, and are not borrowed
	kernels []search.Kernel
	here    bool // some were counted for this database, and not imported
}

func sidesOf(answers []model.Answer) (sides []side) {
	for i, a := range answers {
		if !a.Stands() || echoes(a, answers) {
			continue
		}
		index := slices.IndexFunc(sides, func(s side) bool { return s.first.Subtotal.Cmp(a.Subtotal) == 0 })
		if index < 0 {
			index, sides = len(sides), append(sides, side{first: &answers[i]})
		}
		s := &sides[index]
		s.hosts, s.here = withName(s.hosts, a.Host), s.here || a.Origin != model.FromImport
		if a.Host != "" && !a.Borrowed() {
			s.own = withName(s.own, a.Host)
		}
		if a.Kernel != "" && !a.Borrowed() {
			s.kernels = withName(s.kernels, a.Kernel)
		}
	}
	return sides
}

// echoes reports whether an answer may be a copy of one that says more of its source: it names no
// host, or it dates from before its token was made one's own.
func echoes(a model.Answer, answers []model.Answer) bool {
	return (a.Host == "" || a.Borrowed()) && slices.ContainsFunc(answers, func(other model.Answer) bool {
		switch {
		case !other.Stands() || other.Subtotal.Cmp(a.Subtotal) != 0:
			return false
		case a.Host == "":
			return other.Host != "" && (other.Origin == model.FromImport || other.Borrowed())
		}
		return !other.Borrowed() && model.Under(other.Host, a.Host)
	})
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

// beats weighs machines of one's own first, and then all hosts. Kernels decide only between a host's own answers.
func (s side) beats(other side) bool {
	switch {
	case s.evidence() == Unconfirmed:
		return false
	case len(s.own) != len(other.own):
		return len(s.own) > len(other.own)
	case len(s.hosts) != len(other.hosts):
		return len(s.hosts) > len(other.hosts)
	}
	return other.evidence() == Unconfirmed && s.hosts[0] == other.hosts[0]
}

// Outcome gives a task's accepted answer, or nil, and what speaks for it.
func Outcome(answers []model.Answer) (*model.Answer, Evidence) {
	winner := accepted(answers)
	if winner == nil || len(answers) == 1 {
		return winner, Unconfirmed
	}
	return winner, backers(answers).evidence()
}

// backers is the side of the accepted answer, which there must be.
func backers(answers []model.Answer) side {
	winner := accepted(answers)
	agreeing := slices.DeleteFunc(slices.Clone(answers), func(a model.Answer) bool {
		return a.Verdict != model.Accepted && a.Verdict != model.Agrees || a.Subtotal == nil || winner.Subtotal == nil ||
			a.Subtotal.Cmp(winner.Subtotal) != 0
	})
	if len(agreeing) == 0 {
		return side{}
	}
	return sidesOf(agreeing)[0]
}

func accepted(answers []model.Answer) *model.Answer {
	if i := slices.IndexFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Accepted }); i >= 0 {
		return &answers[i]
	}
	return nil
}

// Judge sets the verdicts of one task's answers. Their order decides only which of the winners is the accepted one.
func Judge(answers []model.Answer) {
	winner := winner(answers)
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

// winner is the first answer of the side that beats every other, if one does.
func winner(answers []model.Answer) *model.Answer {
	if len(answers) == 1 && answers[0].Stands() && !wasContradicted(answers[0]) {
		return &answers[0]
	}
	sides := sidesOf(answers)
	for _, s := range sides {
		// An answer does not become right because the one that contradicted it has gone.
		if s.evidence() == Unconfirmed && slices.ContainsFunc(answers, wasContradicted) {
			continue
		}
		if !slices.ContainsFunc(sides, func(other side) bool { return other.first != s.first && !s.beats(other) }) {
			return s.first
		}
	}
	return nil
}

func wasContradicted(a model.Answer) bool {
	return a.Verdict == model.Disputed || a.Verdict == model.Outvoted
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
