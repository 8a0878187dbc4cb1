// Package rules holds every decision about a task, a host or a run, as pure functions.
// The coordinator reads the facts, asks here, and stores the result. docs/trust.md gives
// the same rules in words.
package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Situation is what a decision about a task depends on, besides the task's own answers.
type Situation struct {
	Run model.Run
	// Live is the hosts that could take the run's jobs now, and Verifying those that are
	// recounting some of its tasks by their own choice.
	Live, Verifying []string
	// Tokens says, of each live host, whether it is a token.
	Tokens   map[string]bool
	Suspects []model.Suspect
	Bars     []model.Bar
}

// NewSituation picks out the processes that matter to a run.
func NewSituation(run model.Run, processes []model.Process, suspects []model.Suspect, bars []model.Bar) Situation {
	s := Situation{Run: run, Suspects: suspects, Bars: bars, Tokens: map[string]bool{}}
	for _, p := range processes {
		if run.CountedBy(p) {
			if _, known := s.Tokens[p.Host]; !known {
				s.Live, s.Tokens[p.Host] = append(s.Live, p.Host), p.Token != ""
			}
		} else if p.Live && p.Role == model.RoleVerify && p.Run == run.ID {
			s.Verifying = withName(s.Verifying, p.Host)
		}
	}
	return s
}

func withName[Name ~string](names []Name, name Name) []Name {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
