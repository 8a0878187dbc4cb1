package coordinator

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Facts is all that a run's verdict rests on, as an export carries it. It takes in the answers that
// have not been judged yet, and never writes.
type Facts struct {
	Hearsay
	// Disputes has the standing answers to each task that has been contradicted, and is not settled.
	Disputes [][]model.Answer

	db        *store.DB
	situation rules.Situation
	unjudged  map[int64][]model.Answer
}

// SettledTask is a task's accepted answer, the evidence for it, and what it still needs.
type SettledTask struct {
	Accepted model.Answer
	// Confirming is the agreeing answers, without those that repeat a host and kernel.
	Confirming, Outvoted []model.Answer
	Need                 rules.Need
}

// ReadFacts reads all but the settled tasks.
func ReadFacts(ctx context.Context, db *store.DB, run Standing) (*Facts, error) {
	// Read first, so that an answer which is being judged at this moment shows in one place or both.
	inbox, inboxErr := db.Inbox(ctx, run.ID)
	company, companyErr := db.Company(ctx)
	shares, sharesErr := db.Shares(ctx, run.ID)
	twins, twinsErr := db.Twins(ctx, run.Spec.Problem)
	plan, planErr := db.Plan(run.Run)
	if err := cmp.Or(inboxErr, companyErr, sharesErr, twinsErr, planErr); err != nil {
		return nil, err
	}
	if run.State == model.Done {
		company.Processes = nil // a pick that was met stays met, whoever has come since
	}
	f := &Facts{db: db, situation: situationOf(run.Run, plan, company), unjudged: byTask(inbox)}
	f.situation.Shares = shares
	f.Suspects = f.situation.Against(func(host string) bool {
		return slices.ContainsFunc(shares, func(share model.Share) bool { return share.Host == host })
	})
	f.Rivals = rules.RivalsOf(run.Run, twins)
	if run.State == model.Done && run.Conflict == nil {
		f.Rivals = nil
	}
	return f, f.readDisputes(ctx, inbox)
}

func (f *Facts) readDisputes(ctx context.Context, inbox []model.Answer) error {
	run := f.situation.Run
	contested, err := f.db.Contested(ctx, run.ID, math.MaxInt32)
	if err != nil {
		return err
	}
	for tasks := range slices.Chunk(tasksOf(run, append(contested, inbox...)), batchSize) {
		stored, err := f.db.Answers(ctx, run.ID, tasks...)
		if err != nil {
			return err
		}
		grouped := byTask(stored)
		for _, task := range tasks {
			answers := slices.DeleteFunc(f.judge(task, grouped[task]), func(a model.Answer) bool { return a.Verdict != model.Disputed })
			if len(answers) > 0 {
				f.Disputes = append(f.Disputes, answers)
			}
		}
	}
	return nil
}

func (f *Facts) judge(task int64, stored []model.Answer) []model.Answer {
	// No draw has been made for new answers, so any that one might pick is taken as picked.
	mightPick := f.situation.NewDraw(f.situation.Run.Redundancy, nil, func() float64 { return 0 })
	return f.situation.Apply(rules.Task{Number: task, Answers: stored}, rules.Event{Arrivals: f.unjudged[task], Draw: mightPick}).Answers
}

// Settled streams the tasks that have an accepted answer. It calls damaged for each that has lost it to damage.
func (f *Facts) Settled(ctx context.Context, damaged func(model.Answer)) iter.Seq2[SettledTask, error] {
	return func(yield func(SettledTask, error) bool) {
		run := f.situation.Run
		offer := func(number int64, stored []model.Answer) bool {
			if !run.Has(number) {
				return true
			}
			answers := f.judge(number, stored)
			winner, _ := rules.Outcome(answers)
			if i := slices.IndexFunc(answers, func(a model.Answer) bool { return a.Verdict == model.Damaged }); i >= 0 && winner == nil {
				damaged(answers[i])
			}
			return winner == nil || yield(settledTask(*winner, answers, f.situation.Need(answers)), nil)
		}
		waiting := slices.Sorted(maps.Keys(f.unjudged))
		offerBelow := func(limit int64) bool {
			for ; len(waiting) > 0 && waiting[0] <= limit; waiting = waiting[1:] {
				if waiting[0] < limit && !offer(waiting[0], nil) {
					return false
				}
			}
			return true
		}
		for answers, err := range f.db.Tasks(ctx, run.ID) {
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

func settledTask(winner model.Answer, answers []model.Answer, need rules.Need) SettledTask {
	task := SettledTask{Accepted: winner, Need: need}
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
