package report

import (
	"fmt"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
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
		where := "on another host or, if it is alone, with another kernel, which may be far slower"
		if s.NeedsOtherHost {
			where = "on another host"
		}
		reasons = append(reasons, fmt.Sprintf("host %q is suspect, having lost %s, so its %s must be counted again %s (about %s of CPU time at their first speed)",
			s.Host, Quantity(s.Losses, "dispute"), Quantity(s.Tasks, "unconfirmed subtotal"), where, FormatSeconds(s.CPUSeconds)))
	}
	if run.Rechecking {
		r.RecountsDue = max(r.RecountsDue, r.TasksDone-r.TasksConfirmed)
		r.RecountCPUSeconds = Round(max(r.RecountCPUSeconds, float64(r.RecountsDue)*run.Progress.TaskSeconds))
		reason := "the subtotals do not add up"
		if r.RecountsDue > 0 && run.State != model.Failed {
			reason += fmt.Sprintf(", so tasks are counted again until they do: at most %d more (about %s of CPU time)", r.RecountsDue, FormatSeconds(r.RecountCPUSeconds))
		}
		reasons = append(reasons, reason)
	}
	switch {
	case run.Conflict != nil:
		reasons = append(reasons, describeConflict(run.ID, *run.Conflict))
	case run.Doubt == rules.Unjudged:
		reasons = append(reasons, "a recount differs from a stored subtotal, and has not been judged yet")
	case run.Doubt == rules.DamagedTotal:
		reasons = append(reasons, "the stored total is damaged, and must be summed again")
	case run.Doubt == rules.HostInDoubt && len(run.Suspects) == 0:
		reasons = append(reasons, "it holds subtotals of a distrusted host, which must be counted again")
	case len(reasons) == 0 && run.State != model.Done && r.TasksDone == r.Tasks && (run.Reviewed || run.Redundancy > 0):
		reasons = append(reasons, "some subtotals were picked to be counted again first")
	}
	r.InQuestion = strings.Join(reasons, "; ")
}

func describeConflict(id int64, c coordinator.Conflict) string {
	advice := fmt.Sprintf("; find the fault with nqueens verify %d --all and nqueens verify %d --all", id, c.Other.ID)
	if c.Other.State != model.Done {
		advice = fmt.Sprintf(" before it was reopened; finish it with nqueens resume %d", c.Other.ID)
	}
	return fmt.Sprintf("conflict: run %d counted %s, but run %d counted %s for the same problem%s, or delete the run that is wrong",
		id, c.Total, c.Other.ID, c.OtherTotal, advice)
}
