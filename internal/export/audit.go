package export

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Audit is what a set of exports comes to.
type Audit struct {
	Summary
	// Total is nil if there are any findings.
	Total *big.Int
	// PassSums is each pass's weighted sum, before division by the plan's divisor.
	PassSums []*big.Int
	// Checks are those that need no recount. They are made once there is a sum to check.
	Checks []Check
}

// Audit puts the files to the verdict that a run gets, and adds what is missing to Findings.
func (l *Ledger) Audit(ctx context.Context) (audit Audit, err error) {
	var losers []model.Suspect
	if audit.Summary, losers = l.summarize(); l.Plan == nil || l.abandoned {
		return audit, nil
	}
	run := model.Run{RunKey: model.RunKey{UID: exportedRun}, Spec: l.Plan.Spec(), PlanTasks: l.Plan.Tasks(), Caveats: model.Caveats{Rivals: l.Rivals}}
	review := rules.Situation{Run: run, Plan: l.Plan, Suspects: slices.Concat(l.Suspects, losers)}.NewReview()
	for task, entries := range l.byTask() {
		review.Add(l.judged(task, entries))
	}
	verdict, err := review.Verdict(ctx)
	if err != nil {
		return audit, err
	}
	switch verdict.Doubt {
	case rules.NoDoubt:
	case rules.Misfit:
		l.Findings.add(Finding{Fault: BadTotal, Message: verdict.Misfit.Error() + "; --recount all finds the wrong subtotals"})
	case rules.BadPlan:
		l.Findings.add(Finding{Fault: BadTotal, Message: verdict.Misfit.Error()})
	case rules.Conflict:
		l.Findings.add(Finding{Fault: InQuestion, place: l.rivalPlaces[verdict.Rival],
			Message: fmt.Sprintf("the total is in question: another run of the same problem had another (%s); --recount all settles that", verdict.Rival)})
	default:
		l.reportNeeds(review.Situation)
	}
	if verdict.Total == nil || len(l.Findings.Listed) > 0 {
		return audit, nil
	}
	if audit.Checks, err = l.checkTotal(ctx, verdict.Total); err == nil && len(l.Findings.Listed) == 0 {
		audit.Total, audit.PassSums = verdict.Total, passSums(l.Plan, review.Sums)
	}
	return audit, err
}

func passSums(plan *search.Plan, partSums []*big.Int) (sums []*big.Int) {
	for i, part := range plan.Parts() {
		if part.Pass == len(sums) {
			sums = append(sums, new(big.Int))
		}
		sums[part.Pass].Add(sums[part.Pass], new(big.Int).Mul(partSums[i], big.NewInt(part.Coefficient)))
	}
	return sums
}

// reportNeeds names the tasks that a run would count, or count again.
func (l *Ledger) reportNeeds(s rules.Situation) {
	if l.Tasks < l.Plan.Tasks() {
		l.reportGaps()
	}
	for task, entries := range l.byTask() {
		answers := l.judged(task, entries)
		need := s.Need(answers)
		if need.Reason == model.Dispute {
			l.reportConflict(task, entries)
		} else if winner, _ := rules.Outcome(answers); need.Reason != "" {
			l.Findings.add(Finding{Fault: Unconfirmed, place: l.place(entries[0]), Task: &task,
				Message: fmt.Sprintf("task %d is unconfirmed, and %s; import the files and finish the run, or use --recount all", task, describeLack(need.Lack, winner.Host))})
		}
	}
}

func describeLack(lack rules.Lack, host string) string {
	switch lack {
	case rules.SuspectsWord:
		return fmt.Sprintf("host %.100q has lost a dispute", host)
	case rules.TokensWord:
		return fmt.Sprintf("the word of token %.100q needs another host's", host)
	}
	return "its run had yet to count it again"
}

func (l *Ledger) reportConflict(task int64, entries []entry) {
	first := l.answer(task, entries[0])
	finding := Finding{Fault: Conflict, place: l.place(entries[0]), Task: &task,
		Message: fmt.Sprintf("conflict: task %d has count %s, which has been contradicted", task, describeClaim(first))}
	if i := slices.IndexFunc(entries, func(e entry) bool { return l.count(e).Cmp(first.Subtotal) != 0 }); i >= 0 {
		finding.place, finding.Message = l.place(entries[i]), fmt.Sprintf("conflict: task %d has count %s, but %s has %s",
			task, describeClaim(l.answer(task, entries[i])), l.place(entries[0]), describeClaim(first))
	}
	l.Findings.add(finding)
}

func describeClaim(a model.Answer) string {
	if a.Host == "" {
		return a.Subtotal.String()
	}
	return fmt.Sprintf("%s from host %.100q", a.Subtotal, a.Host)
}
