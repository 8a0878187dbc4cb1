package report

import (
	"fmt"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
)

// Suspect is a host that has lost a dispute, and its subtotals that nothing confirms yet.
type Suspect struct {
	Host             string  `json:"host"`
	DisputesLost     int64   `json:"disputes_lost"`
	TasksUnconfirmed int64   `json:"tasks_unconfirmed"`
	CPUSeconds       float64 `json:"cpu_seconds"`
}

func (r *Run) explainDoubt(run coordinator.Standing) {
	var reasons []string
	for _, s := range run.Suspects {
		r.Suspects = append(r.Suspects, Suspect{s.Host, s.Losses, s.Tasks, Round(s.CPUSeconds)})
		r.RecountsDue, r.RecountCPUSeconds = r.RecountsDue+s.Tasks, Round(r.RecountCPUSeconds+s.CPUSeconds)
		where := "on another host or, if it is alone, with another kernel"
		if s.NeedsOtherHost {
			where = "on another host"
		}
		reasons = append(reasons, fmt.Sprintf("host %q is suspect, having lost %s, so its %s must be counted again %s (about %s of CPU time)",
			s.Host, Quantity(s.Losses, "dispute"), Quantity(s.Tasks, "unconfirmed subtotal"), where, FormatSeconds(s.CPUSeconds)))
	}
	if run.Rechecking {
		r.RecountsDue = max(r.RecountsDue, r.TasksDone-r.TasksConfirmed)
		r.RecountCPUSeconds = Round(max(r.RecountCPUSeconds, float64(r.RecountsDue)*run.Progress.TaskSeconds))
		reasons = append(reasons, fmt.Sprintf("the subtotals do not add up, so tasks are counted again until they do: at most %d more (about %s of CPU time)",
			r.RecountsDue, FormatSeconds(r.RecountCPUSeconds)))
	}
	switch {
	case run.Conflict != nil:
		own, other := run.Conflict.Own, run.Conflict.Other
		reasons = append(reasons, fmt.Sprintf("conflict: run %d counted %s, but run %d counted %s for the same problem; "+
			"find the fault with nqueens verify %[1]d --all and nqueens verify %[3]d --all, or delete the run that is wrong", own.ID, own.Total, other.ID, other.Total))
	case run.Doubt == rules.Unjudged:
		reasons = append(reasons, "a recount differs from a stored subtotal, and has not been judged yet")
	case run.Doubt == rules.DamagedTotal:
		reasons = append(reasons, "the stored total is damaged, and must be summed again")
	case run.Doubt == rules.HostInDoubt && len(run.Suspects) == 0:
		reasons = append(reasons, "it holds subtotals of a distrusted host, which must be counted again")
	}
	r.InQuestion = strings.Join(reasons, "; ")
}
