package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
)

// mostNamed bounds the hosts that one reason names.
const mostNamed = 5

// Suspect is a host that has lost a dispute, and its subtotals that nothing confirms yet.
type Suspect struct {
	Host             string  `json:"host"`
	DisputesLost     int64   `json:"disputes_lost"`
	TasksUnconfirmed int64   `json:"tasks_unconfirmed"`
	CPUSeconds       float64 `json:"cpu_seconds"`
}

// explainDoubt says why a run's total is withheld or was withdrawn, and what would mend that.
func (r *Run) explainDoubt(run coordinator.Standing) {
	reasons := []string{describeDisputes(run.Disputes), r.describeDistrust(run.Distrusted)}
	for _, s := range run.Suspects {
		r.Suspects = append(r.Suspects, Suspect{s.Host, s.Losses, s.Tasks, Round(s.CPUSeconds)})
		reasons = append(reasons, describeSuspect(s))
	}
	for _, lack := range slices.Concat(run.Suspects, run.Tokens) {
		r.RecountsDue, r.RecountCPUSeconds = r.RecountsDue+lack.Tasks, Round(r.RecountCPUSeconds+lack.CPUSeconds)
	}
	reasons = append(reasons, describeTokens(run.Tokens), r.describeRecheck(run), describeVerdict(run))
	if reasons = slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }); len(reasons) == 0 && run.State != model.Done {
		switch {
		case r.TasksDone == r.Tasks && (run.Reviewed || run.Redundancy > 0):
			reasons = []string{"some subtotals were picked to be counted again first"}
		case run.FormerTotal != nil:
			reasons = []string{"its total was withdrawn, since some subtotals must be counted again"}
		}
	}
	r.InQuestion = strings.Join(reasons, "; ")
}

func describeDisputes(d model.Disputes) string {
	if d.Tasks == 0 {
		return ""
	}
	others := ""
	if d.Tasks > 1 {
		others = " and of " + wording.Quantity(d.Tasks-1, "other")
	}
	return fmt.Sprintf("a dispute is open: the counts of task %d%s differ, until a further count decides (a third host's, if two hosts differ) or you distrust the host at fault", d.First, others)
}

func (r *Run) describeDistrust(hosts []string) string {
	if len(hosts) == 0 || r.State == model.Done {
		return ""
	}
	return fmt.Sprintf("host %s was distrusted, so its subtotals were withdrawn, and must be counted again or brought back with nqueens workers trust --restore", quoteSome(hosts))
}

func describeSuspect(s coordinator.Unconfirmed) string {
	why, where := "having lost "+wording.Quantity(s.Losses, "dispute"), "on another host or, if it is alone, with another kernel, which may be far slower"
	if s.Losses == 0 {
		why = "as an export has said"
	}
	if s.NeedsOtherHost {
		where = "on another host"
	}
	return fmt.Sprintf("host %q is suspect, %s, so its %s must be counted again %s (about %s of CPU time at their first speed)",
		s.Host, why, wording.Quantity(s.Tasks, "unconfirmed subtotal"), where, wording.Seconds(s.CPUSeconds))
}

func describeTokens(tokens []coordinator.Unconfirmed) string {
	var names []string
	var tasks int64
	for _, token := range tokens {
		names, tasks = append(names, token.Host), tasks+token.Tasks
	}
	if tasks == 0 {
		return ""
	}
	return fmt.Sprintf("%s from volunteers (%s) must be confirmed by another host: a second token or any worker of your own (for machines that are yours, see nqueens tokens own)",
		wording.Quantity(tasks, "subtotal"), quoteSome(names))
}

func quoteSome(names []string) string {
	quoted := make([]string, min(len(names), mostNamed))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > mostNamed {
		quoted = append(quoted, fmt.Sprint("and ", len(names)-mostNamed, " more"))
	}
	return strings.Join(quoted, ", ")
}

func (r *Run) describeRecheck(run coordinator.Standing) string {
	contradicts := func(rival string) bool { return run.FormerTotal == nil || rival != run.FormerTotal.String() }
	questioned := run.State != model.Done && (run.Rechecking || run.FormerTotal != nil) && slices.ContainsFunc(run.Rivals, contradicts)
	if !run.Rechecking && !questioned {
		return ""
	}
	r.RecountsDue = max(r.RecountsDue, r.TasksDone-r.TasksConfirmed)
	r.RecountCPUSeconds = Round(max(r.RecountCPUSeconds, float64(r.RecountsDue)*run.Progress.TaskSeconds))
	switch {
	case questioned:
		return fmt.Sprintf("conflict: an export says that another run of the problem had another total (%s), so every task is counted again here", strings.Join(run.Rivals, ", "))
	case r.RecountsDue > 0 && run.State != model.Failed:
		return fmt.Sprintf("the subtotals do not add up, so tasks are counted again until they do: at most %d more (about %s of CPU time)", r.RecountsDue, wording.Seconds(r.RecountCPUSeconds))
	}
	return "the subtotals do not add up"
}

func describeVerdict(run coordinator.Standing) string {
	switch run.Doubt {
	case rules.Conflict:
		return describeConflict(run.ID, *run.Conflict)
	case rules.Misfit:
		return run.Misfit.Error() + ", so tasks must be counted again"
	case rules.Unjudged:
		return "a recount differs from a stored subtotal, and has not been judged yet"
	case rules.DamagedTotal:
		return "the stored total is damaged, and must be summed again"
	case rules.Unreviewed:
		return fmt.Sprintf("its subtotals must be judged again, which a scheduler or nqueens resume %d does", run.ID)
	case rules.HostInDoubt:
		if len(run.Suspects)+len(run.Tokens) == 0 {
			return "it holds subtotals of a distrusted host, which must be counted again"
		}
	default:
	}
	return ""
}

func describeConflict(id int64, c coordinator.Conflict) string {
	advice := fmt.Sprintf("; find the fault with nqueens verify %d --all and nqueens verify %d --all", id, c.Other.ID)
	if c.Other.State != model.Done {
		advice = fmt.Sprintf(" before it was reopened; finish it with nqueens resume %d", c.Other.ID)
	}
	return fmt.Sprintf("conflict: run %d counted %s, but run %d counted %s for the same problem%s, or delete the run that is wrong",
		id, c.Total, c.Other.ID, c.OtherTotal, advice)
}
