package export

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
)

// Summary is the evidence that a set of exports holds.
type Summary struct {
	// Confirmed is the tasks that another host or kernel agrees with, and Elsewhere those that another host does.
	Confirmed, Elsewhere int64
	Checksummed          int64
	Disputes             int64 // settled ones
	Accepted             Effort
	// These take in every count, whether accepted, confirming or outvoted.
	ByKernel, ByHost, ByCard []Effort
}

// Effort is the counts that one kernel, host or model of card made.
type Effort struct {
	Name       string  `json:"name"`
	Counts     int64   `json:"counts"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// OnCards and CardSeconds are the parts of Counts and CPUSeconds that were a card's.
	OnCards     int64   `json:"counts_on_cards,omitempty"`
	CardSeconds float64 `json:"card_seconds,omitempty"`
}

func (e Effort) with(answer model.Answer) Effort {
	if e.Counts, e.CPUSeconds = e.Counts+1, e.CPUSeconds+answer.CPU.Seconds(); answer.OnCard() {
		e.OnCards, e.CardSeconds = e.OnCards+1, e.CardSeconds+answer.CPU.Seconds()
	}
	return e
}

func (e Effort) named(name string) Effort {
	e.Name, e.CPUSeconds, e.CardSeconds = name, report.Round(e.CPUSeconds), report.Round(e.CardSeconds)
	return e
}

type efforts map[string]Effort

func (e efforts) largestFirst() []Effort {
	list := make([]Effort, 0, len(e))
	for name, effort := range e {
		list = append(list, effort.named(name))
	}
	slices.SortFunc(list, func(a, b Effort) int {
		return cmp.Or(cmp.Compare(b.CPUSeconds, a.CPUSeconds), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// summarize also gives the hosts that have lost a dispute in the files.
func (l *Ledger) summarize() (s Summary, losers []model.Suspect) {
	kernels, hosts, cards, grades := efforts{}, efforts{}, efforts{}, map[string]model.Grade{}
	for task, entries := range l.byTask() {
		answers := l.judged(task, entries)
		if slices.ContainsFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Outvoted }) {
			s.Disputes++
			for _, loss := range rules.Losses(answers) {
				grades[loss.Host] = max(grades[loss.Host], loss.Grade)
			}
		}
		answers = slices.DeleteFunc(answers, func(a model.Answer) bool { return a.Host == auditor })
		for _, a := range answers {
			kernels[string(a.Kernel)], hosts[a.Host] = kernels[string(a.Kernel)].with(a), hosts[a.Host].with(a)
			if a.OnCard() {
				cards[a.Card] = cards[a.Card].with(a)
			}
		}
		s.note(answers, entries)
	}
	for host, grade := range grades {
		losers = append(losers, model.Suspect{Host: host, Grade: grade})
	}
	s.Accepted, s.ByKernel, s.ByHost, s.ByCard = s.Accepted.named(""), kernels.largestFirst(), hosts.largestFirst(), cards.largestFirst()
	return s, losers
}

func (s *Summary) note(answers []model.Answer, entries []entry) {
	winner, evidence := rules.Outcome(answers)
	if winner == nil {
		return
	}
	s.Accepted = s.Accepted.with(*winner)
	if slices.ContainsFunc(entries, func(e entry) bool { return e.flags&(hasChecksum|beside) == hasChecksum }) {
		s.Checksummed++
	}
	if evidence >= rules.OtherKernel {
		s.Confirmed++
	}
	if evidence >= rules.OtherHost {
		s.Elsewhere++
	}
}
