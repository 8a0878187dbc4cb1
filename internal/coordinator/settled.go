package coordinator

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// SettledTask is a task's accepted answer, and the evidence for it.
type SettledTask struct {
	Accepted model.Answer
	// Confirming is the agreeing answers, without those that repeat a host and kernel.
	Confirming, Outvoted []model.Answer
	// RecountDue means that the run can have no total until the task is counted again.
	RecountDue bool
}

// Settled streams a run's settled tasks, and only reads. It takes in the answers that have not been judged yet,
// where they contradict nothing. It leaves out a task that they do contradict, and one whose accepted answer is
// barred or damaged. It calls damaged for each of the last.
func Settled(ctx context.Context, db *store.DB, run model.Run, damaged func(model.Answer)) iter.Seq2[SettledTask, error] {
	return func(yield func(SettledTask, error) bool) {
		// Read first, so that an answer which is being judged at this moment shows in one place or both.
		inbox, inboxErr := db.Inbox(ctx, run.ID)
		company, companyErr := db.Company(ctx)
		if err := cmp.Or(inboxErr, companyErr); err != nil {
			yield(SettledTask{}, err)
			return
		}
		s, unjudged := rules.NewSituation(run, nil, company.Suspects, company.Bars), byTask(inbox)
		// No draw has been made for these, so any that one might pick is marked as due a recount.
		mightPick := func(a model.Answer) bool { return run.Redundancy > 0 || a.Borrowed() }
		offer := func(number int64, stored []model.Answer) bool {
			if !run.Has(number) || contradicts(unjudged[number], stored) {
				return true
			}
			answers := s.Apply(rules.Task{Number: number, Answers: stored}, rules.Event{Arrivals: unjudged[number], Draw: mightPick}).Answers
			winner, _ := rules.Outcome(answers)
			if i := slices.IndexFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Damaged }); i >= 0 && winner == nil {
				damaged(answers[i])
			}
			return winner == nil || yield(settledTask(*winner, answers, s.Need(answers)), nil)
		}
		waiting := slices.Sorted(maps.Keys(unjudged))
		offerBelow := func(limit int64) bool {
			for ; len(waiting) > 0 && waiting[0] <= limit; waiting = waiting[1:] {
				if waiting[0] < limit && !offer(waiting[0], nil) {
					return false
				}
			}
			return true
		}
		for answers, err := range db.Tasks(ctx, run.ID) {
			if err != nil {
				yield(SettledTask{}, err)
				return
			}
			if !offerBelow(answers[0].Task) || !offer(answers[0].Task, answers) {
				return
			}
		}
		offerBelow(run.PlanTasks)
	}
}

// contradicts reports whether new answers differ from each other, or from the stored ones that still have a claim.
func contradicts(arrivals, stored []model.Answer) bool {
	return len(arrivals) > 0 && (arrivals[0].Subtotal == nil || Contradicts(arrivals[0], append(Claims(stored), arrivals...)))
}

// OpenDisputes gives the standing answers to the first tasks that have been contradicted and
// not settled, whether or not that has been judged yet. It only reads.
func OpenDisputes(ctx context.Context, db *store.DB, run model.Run) (disputes [][]model.Answer, err error) {
	const most = 100
	dissents, dissentErr := db.Dissents(ctx, run.ID)
	contested, contestedErr := db.Contested(ctx, run.ID, most)
	dissents = dissents[:min(len(dissents), most)]
	tasks := tasksOf(run, append(slices.DeleteFunc(contested, func(a model.Answer) bool { return a.Verdict != model.Disputed }), dissents...))
	stored, err := db.Answers(ctx, run.ID, tasks...)
	grouped := byTask(slices.DeleteFunc(append(stored, dissents...), func(a model.Answer) bool { return !a.Stands() || !a.Intact(run.Fingerprint) }))
	for _, task := range tasks {
		if answers := grouped[task]; len(answers) > 0 {
			disputes = append(disputes, answers)
		}
	}
	return disputes, cmp.Or(dissentErr, contestedErr, err)
}

func settledTask(winner model.Answer, answers []model.Answer, need rules.Need) SettledTask {
	task := SettledTask{Accepted: winner, RecountDue: need.Reason != ""}
	for _, a := range answers {
		repeats := func(other model.Answer) bool {
			return other.Host == a.Host && other.Kernel == a.Kernel && other.Subtotal.Cmp(a.Subtotal) == 0
		}
		if a.Verdict == model.Agrees && !repeats(winner) && !slices.ContainsFunc(task.Confirming, repeats) {
			task.Confirming = append(task.Confirming, a)
		}
		if a.Verdict == model.Outvoted && !slices.ContainsFunc(task.Outvoted, repeats) {
			task.Outvoted = append(task.Outvoted, a)
		}
	}
	return task
}
