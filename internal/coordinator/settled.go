package coordinator

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
)

// SettledTask is a task's accepted answer, and the evidence for it.
type SettledTask struct {
	Accepted model.Answer
	// Confirming is the agreeing answers, without those that repeat a host and kernel.
	Confirming, Outvoted []model.Answer
	// RecountDue means that the run can have no total until the task is counted again.
	RecountDue bool
}

// Settled streams a run's settled tasks, and only reads. It leaves out a task whose accepted
// answer is damaged or barred, or is contradicted by one that has not been judged yet.
func Settled(ctx context.Context, db *database.DB, run model.Run) iter.Seq2[SettledTask, error] {
	return func(yield func(SettledTask, error) bool) {
		dissents, dissentErr := db.Dissents(ctx, run.ID)
		company, companyErr := db.Company(ctx)
		if err := cmp.Or(dissentErr, companyErr); err != nil {
			yield(SettledTask{}, err)
			return
		}
		s, dissent := rules.NewSituation(run, nil, company.Suspects, company.Bars), tasksOf(run, dissents)
		for answers, err := range db.Tasks(ctx, run.ID) {
			if err != nil {
				yield(SettledTask{}, err)
				return
			}
			number := answers[0].Task
			if _, contradicted := slices.BinarySearch(dissent, number); contradicted || !run.Has(number) {
				continue
			}
			answers = s.Apply(rules.Task{Number: number, Answers: answers}, rules.Event{}).Answers
			if winner, _ := rules.Outcome(answers); winner != nil && !yield(settledTask(*winner, answers, s.Need(answers)), nil) {
				return
			}
		}
	}
}

// OpenDisputes gives the standing answers to the first tasks that have been contradicted and
// not settled, whether or not that has been judged yet. It only reads.
func OpenDisputes(ctx context.Context, db *database.DB, run model.Run) (disputes [][]model.Answer, err error) {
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
