// Package rules holds every decision about a task, a host or a run, as pure functions.
// The coordinator reads the facts, asks here, and stores the result. docs/trust.md gives
// the same rules in words.
package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Situation is what a decision about a task depends on, besides the task's own answers.
//
// Who is at work decides only where jobs go. It never decides which answer wins, so a run and its
// export are judged alike.
type Situation struct {
	Run  model.Run
	Plan *search.Plan
	// Live has one process of each host that could take the run's jobs now.
	Live     []model.Process
	Suspects []model.Suspect
	Bars     []model.Bar
	// Shares, where they are known, say in which pass each token's word is taken.
	Shares []model.Share
}

// NewSituation picks out the processes that matter to a run.
func NewSituation(run model.Run, plan *search.Plan, processes []model.Process, suspects []model.Suspect, bars []model.Bar) Situation {
	s, seen := Situation{Run: run, Plan: plan, Suspects: suspects, Bars: bars}, map[string]bool{}
	for _, p := range processes {
		if run.CountedBy(p) && !seen[p.Host] {
			s.Live, seen[p.Host] = append(s.Live, p), true
		}
	}
	return s
}

// Pass is the pass of a double check that a task belongs to, and otherwise 0.
func (s Situation) Pass(task int64) int {
	if !s.Run.Spec.DoubleCheck {
		return 0
	}
	return s.Plan.Parts()[s.Plan.PartOf(task)].Pass
}

func withName[Name ~string](names []Name, name Name) []Name {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
