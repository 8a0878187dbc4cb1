package export

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
)

// Summary is the evidence that a set of exports holds.
type Summary struct {
	// PassSums is each pass's weighted sum, before division by the plan's divisor.
	PassSums []*big.Int
	// Confirmed is the tasks that another host or kernel agrees with, and Elsewhere those that another host does.
	Confirmed, Elsewhere int64
	Checksummed          int64
	Disputes             int64   // settled ones
	ByKernels            int64   // those of them in which one host outvoted another
	CPUSeconds           float64 // of the accepted subtotals
	// ByKernel and ByHost take in every count, whether accepted, confirming or outvoted.
	ByKernel, ByHost []Effort

	partSums []*big.Int
	suspects []model.Suspect
}

// Effort is the counts that one kernel or host made.
type Effort struct {
	Name       string  `json:"name"`
	Counts     int64   `json:"counts"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

type efforts map[string]Effort

func (e efforts) add(name string, answer model.Answer) {
	e[name] = Effort{name, e[name].Counts + 1, e[name].CPUSeconds + answer.CPU.Seconds()}
}

func (e efforts) largestFirst() []Effort {
	list := make([]Effort, 0, len(e))
	for _, effort := range e {
		effort.CPUSeconds = report.Round(effort.CPUSeconds)
		list = append(list, effort)
	}
	slices.SortFunc(list, func(a, b Effort) int {
		return cmp.Or(cmp.Compare(b.CPUSeconds, a.CPUSeconds), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// Summarize goes through every task once.
func (l *Ledger) Summarize() (s Summary) {
	kernels, hosts, grades := efforts{}, efforts{}, map[string]model.Grade{}
	var parts []search.Part
	if l.Plan != nil {
		parts = l.Plan.Parts()
	}
	for range parts {
		s.partSums = append(s.partSums, new(big.Int))
	}
	for answers := range l.Answers() {
		winner, evidence := rules.Outcome(answers)
		sum := s.partSums[l.Plan.PartOf(winner.Task)]
		sum.Add(sum, winner.Subtotal)
		s.note(*winner, evidence)
		for _, a := range answers {
			kernels.add(string(a.Kernel), a)
			hosts.add(a.Host, a)
		}
		if slices.ContainsFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Outvoted }) {
			if s.Disputes++; rules.KernelsDecided(answers) {
				s.ByKernels++
			}
			for _, loss := range rules.Losses(answers) {
				grades[loss.Host] = max(grades[loss.Host], loss.Grade)
			}
		}
	}
	for host, grade := range grades {
		s.suspects = append(s.suspects, model.Suspect{Host: host, Grade: grade})
	}
	for i, part := range parts {
		if part.Pass == len(s.PassSums) {
			s.PassSums = append(s.PassSums, new(big.Int))
		}
		s.PassSums[part.Pass].Add(s.PassSums[part.Pass], new(big.Int).Mul(s.partSums[i], big.NewInt(part.Coefficient)))
	}
	s.CPUSeconds, s.ByKernel, s.ByHost = report.Round(s.CPUSeconds), kernels.largestFirst(), hosts.largestFirst()
	return s
}

func (s *Summary) note(winner model.Answer, evidence rules.Evidence) {
	s.CPUSeconds += winner.CPU.Seconds()
	if winner.Checksum != "" {
		s.Checksummed++
	}
	if evidence >= rules.OtherKernel {
		s.Confirmed++
	}
	if evidence >= rules.OtherHost {
		s.Elsewhere++
	}
}
