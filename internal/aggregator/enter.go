package aggregator

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/nqueens/nqueens/store"
)

// batch gathers what judging some tasks changes, to be written in a few statements.
type batch struct {
	liveHosts, distrusted []string
	withdrawHost          *string

	rulings          []store.Ruling
	closed           []int64
	opened           []store.Job
	added, withdrawn int
}

// enter judges tasks in the light of new answers to them, after withdrawing
// those of a host if one is given.
func (b *book) enter(ctx context.Context, tasks []int64, arrivals []store.Answer, withdrawHost *string) (batch, error) {
	changes := batch{withdrawHost: withdrawHost}
	if len(tasks) == 0 {
		return changes, nil
	}
	stored, err := b.Answers(ctx, tasks)
	if err != nil {
		return changes, err
	}
	openJobs, err := b.Jobs(ctx, tasks)
	if err != nil {
		return changes, err
	}
	if changes.liveHosts, changes.distrusted, err = b.Hosts(ctx); err != nil {
		return changes, err
	}
	if b.Run.Mode == store.Local {
		changes.liveHosts = nil
	}
	jobs := make(map[int64]*store.Job, len(openJobs))
	for i, job := range openJobs {
		jobs[job.Task] = &openJobs[i]
	}
	storedByTask, arrivalsByTask := byTask(stored), byTask(arrivals)
	for _, task := range tasks {
		b.enterTask(&changes, task, storedByTask[task], arrivalsByTask[task], jobs[task])
	}
	if err := b.Save(ctx, changes.rulings); err != nil {
		return changes, err
	}
	b.changed = b.changed || len(changes.rulings) > 0
	return changes, b.ReplaceJobs(ctx, changes.closed, changes.opened)
}

func (b *book) enterTask(changes *batch, task int64, stored, arrivals []store.Answer, job *store.Job) {
	answers := b.admit(changes, stored, arrivals)
	outcome := judge(answers, changes.liveHosts)
	b.rule(changes, stored, answers)

	if job != nil {
		answered := slices.ContainsFunc(answers[len(stored):], func(a store.Answer) bool { return a.Round == job.Round })
		if answered || outcome.settled && job.Reason != store.Recount {
			changes.closed = append(changes.closed, task)
			job = nil
		}
	}
	before, after := accepted(stored), accepted(answers)
	if after == nil || before == nil || before.Subtotal.Cmp(after.Subtotal) != 0 {
		b.reopen()
	}
	further := store.Job{Task: task, Round: nextRound(answers), Avoid: outcome.avoid}
	switch {
	case job != nil:
	case outcome.standing == 0:
		b.Rewind(task)
	case !outcome.settled && outcome.standing < mostAnswers:
		further.Reason = store.Dispute
	case outcome.standing == 1 && (b.Run.Rechecking || isRedundant(task, b.Run.Redundancy)):
		further.Reason = store.Recount
	}
	if further.Reason != "" {
		changes.opened = append(changes.opened, further)
		b.reopen()
	}
}

// admit returns a task's stored answers followed by the arrivals that are new,
// with those that cannot be trusted withdrawn.
func (b *book) admit(changes *batch, stored, arrivals []store.Answer) []store.Answer {
	answers := slices.Clone(stored)
	for _, arrival := range arrivals {
		if slices.ContainsFunc(answers, func(known store.Answer) bool { return repeats(arrival, known) }) {
			continue
		}
		arrival.Seq, arrival.Verdict = 0, ""
		if len(answers) > 0 {
			arrival.Seq = answers[len(answers)-1].Seq + 1
		}
		// Whoever resumes a local run on a distrusted host has chosen to use it.
		chosen := b.Run.Mode == store.Local && arrival.Round != importRound
		if !chosen && slices.Contains(changes.distrusted, arrival.Host) {
			arrival.Verdict = store.Withdrawn
		}
		answers = append(answers, arrival)
		changes.added++
		b.Run.Progress.CPUSeconds += arrival.CPU.Seconds()
	}
	for i, answer := range answers {
		if changes.withdrawHost != nil && answer.Host == *changes.withdrawHost && answer.Verdict != store.Withdrawn {
			answers[i].Verdict = store.Withdrawn
			changes.withdrawn++
		}
	}
	return answers
}

// nextRound is one that no answer has, or the reply to a new job could be taken for a repeat.
func nextRound(answers []store.Answer) int64 {
	round := int64(len(answers))
	for _, answer := range answers {
		round = max(round, answer.Round+1)
	}
	return round
}

// repeats reports whether an arrival is a second delivery of a known answer.
// An import may be a copy of any answer, under any name, so it never confirms one.
func repeats(arrival, known store.Answer) bool {
	if arrival.Subtotal.Cmp(known.Subtotal) != 0 {
		return false
	}
	if arrival.Round == importRound {
		return known.Verdict != store.Withdrawn || known.Host == arrival.Host
	}
	return known.Round == arrival.Round && known.Host == arrival.Host
}

// rule notes each verdict that has changed.
func (b *book) rule(changes *batch, stored, answers []store.Answer) {
	for i, answer := range answers {
		ruling := store.Ruling{Answer: answer}
		if i < len(stored) {
			ruling.Was = stored[i].Verdict
		}
		if ruling.Was == answer.Verdict {
			continue
		}
		changes.rulings = append(changes.rulings, ruling)
		if ruling.Was == store.Accepted {
			b.tally.count(b.plan, answer, -1)
		}
		if answer.Verdict == store.Accepted {
			b.tally.count(b.plan, answer, +1)
			if ruling.Was == "" && answer.Round != importRound {
				b.tally.Pace.note(answer, b.Run.Progress.ResumedAt)
			}
		}
	}
}

// reopen takes back the total of a run that was done.
func (b *book) reopen() {
	if b.Run.State == store.Done {
		b.Run.State, b.Run.Total, b.Run.FinishedAt = store.Running, nil, time.Time{}
	}
}

// isRedundant picks evenly spaced tasks; their order is random already.
func isRedundant(task int64, fraction float64) bool {
	return math.Ceil(float64(task+1)*fraction) > math.Ceil(float64(task)*fraction)
}

func accepted(answers []store.Answer) *store.Answer {
	if i := slices.IndexFunc(answers, func(a store.Answer) bool { return a.Verdict == store.Accepted }); i >= 0 {
		return &answers[i]
	}
	return nil
}

func byTask(answers []store.Answer) map[int64][]store.Answer {
	grouped := make(map[int64][]store.Answer, len(answers))
	for _, answer := range answers {
		grouped[answer.Task] = append(grouped[answer.Task], answer)
	}
	return grouped
}
