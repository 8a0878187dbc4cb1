package rules

import (
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// Task is all that is stored about one task.
type Task struct {
	Number  int64
	Answers []model.Answer // in order of arrival
	Job     *model.Job     // the open one, if any
}

// Event is what happens to a task. Its zero value only has the task looked over.
type Event struct {
	Arrivals []model.Answer
	// Draw says whether the first count that a host gives of a task is picked for redundancy.
	Draw func(model.Answer) bool
	// Withdraw and Restore name a host that is distrusted, or was so by mistake.
	Withdraw, Restore *string
	// Pick marks the accepted answer to be counted again.
	Pick model.Check
}

// Change is what an event does to a task.
type Change struct {
	Answers  []model.Answer // the stored ones, judged afresh, and then the new ones
	Losses   []model.Loss
	CloseJob bool
	OpenJob  *model.Job
	// Revisit means that the task needs a job, which is left to the cursor.
	Revisit bool
	// Unsettled means that the run can have no total as it stands, or not the same one.
	Unsettled bool
}

// Apply works out what an event does to a task. It changes neither.
func (s Situation) Apply(task Task, event Event) Change {
	answers := slices.Clone(task.Answers)
	for i := range answers {
		s.revise(&answers[i], event)
	}
	handOnPick(task.Answers, answers)
	for _, arrival := range event.Arrivals {
		answers = s.admit(answers, arrival, event.Draw)
	}
	change := Change{Answers: answers}
	if Judge(answers); slices.ContainsFunc(task.Answers, wasContradicted) || slices.ContainsFunc(answers, wasContradicted) {
		if !sameVerdicts(answers, task.Answers) {
			change.Losses = Losses(answers)
		}
	}
	before, after := accepted(task.Answers), accepted(answers)
	if after != nil {
		after.Check = after.Check.Or(event.Pick)
	}

	// The losses count at once, or this task could pass without the evidence that they call for.
	s.Suspects = slices.Clip(s.Suspects)
	for _, loss := range change.Losses {
		s.Suspects = append(s.Suspects, model.Suspect{Host: loss.Host, Grade: loss.Grade})
	}
	need := s.Need(answers)
	change.Unsettled = need.Reason != "" || before == nil || before.Subtotal == nil || before.Subtotal.Cmp(after.Subtotal) != 0
	fresh := answers[len(task.Answers):]
	if job := task.Job; job != nil {
		answered := slices.ContainsFunc(fresh, func(a model.Answer) bool { return a.Origin == model.FromJob && a.Round == job.Round })
		if change.CloseJob = answered || need.Reason == ""; !change.CloseJob {
			return change
		}
	}
	// An import or a recheck may call for millions of recounts, too many to keep as jobs.
	counted := slices.ContainsFunc(fresh, func(a model.Answer) bool { return a.Origin != model.FromImport })
	switch {
	case need.Reason == "" || need.Stuck:
	case need.Reason == model.Dispute || need.Reason != model.First && counted:
		change.OpenJob = new(s.Job(task.Number, answers, need))
	default:
		change.Revisit = true
	}
	return change
}

func sameVerdicts(a, b []model.Answer) bool {
	return slices.EqualFunc(a, b, func(a, b model.Answer) bool { return a.Verdict == b.Verdict })
}

func (s Situation) revise(a *model.Answer, event Event) {
	switch {
	case !a.Intact(s.Run.Fingerprint):
		a.Verdict = model.Damaged
	case a.Stands() && (event.Withdraw != nil && a.Host == *event.Withdraw || s.Barred(a.Host)):
		a.Verdict = model.Withdrawn
	case a.Verdict == model.Withdrawn && event.Restore != nil && a.Host == *event.Restore:
		a.Verdict = ""
	}
}

// handOnPick keeps a task picked when the picked answer has just been withdrawn or
// found damaged. Its recount is then the first answer, and was never drawn itself.
func handOnPick(before, after []model.Answer) {
	heir := slices.IndexFunc(after, model.Answer.Stands)
	for i, a := range before {
		if heir >= 0 && a.Stands() && !after[i].Stands() {
			after[heir].Check = after[heir].Check.Or(a.Check)
		}
	}
}

// admit adds an arrival to a task's answers, unless it is one of them again.
func (s Situation) admit(answers []model.Answer, arrival model.Answer, draw func(model.Answer) bool) []model.Answer {
	intact, known := arrival.Intact(s.Run.Fingerprint), len(answers)
	if intact {
		answers = Unite(answers, arrival)
	} else {
		answers = append(answers, arrival)
	}
	if len(answers) == known {
		return answers
	}
	a := &answers[known]
	if a.Seq = 0; known > 0 {
		a.Seq = answers[known-1].Seq + 1
	}
	if !intact {
		a.Verdict = model.Damaged
		return answers
	}
	if s.refuses(arrival) {
		a.Verdict = model.Withdrawn
	}
	// One that arrives withdrawn is drawn too, since it may be restored.
	if first := !slices.ContainsFunc(answers[:known], model.Answer.Stands); first && draw != nil && draw(arrival) {
		a.Check = a.Check.Or(model.Redundancy)
	}
	return answers
}

// Unite adds an intact answer to a task's. If it is there already, only the doubt that comes with it is added:
// its check, and its verdict if that is Disputed.
func Unite(answers []model.Answer, arrival model.Answer) []model.Answer {
	if arrival.Verdict != model.Disputed {
		arrival.Verdict = ""
	}
	i := slices.IndexFunc(answers, func(known model.Answer) bool { return repeats(arrival, known) })
	if i < 0 {
		return append(answers, arrival)
	}
	if answers[i].Check = answers[i].Check.Or(arrival.Check); answers[i].Stands() && arrival.Verdict == model.Disputed {
		answers[i].Verdict = model.Disputed
	}
	return answers
}

// repeats reports whether an arrival is a second delivery of a known answer. An import that
// names no host may be a copy of any, and one that names no kernel a copy of any of its host's.
func repeats(arrival, known model.Answer) bool {
	switch {
	case known.Verdict == model.Damaged:
		return false
	case arrival.Borrowed() && arrival.Origin == model.FromJob:
		// A token has one say for each job, or it could reopen a run again and again by changing its mind.
		return known.Origin == arrival.Origin && known.Round == arrival.Round && known.Host == arrival.Host
	case arrival.Subtotal.Cmp(known.Subtotal) != 0:
		return false
	case arrival.Origin != model.FromImport:
		return known.Origin == arrival.Origin && known.Round == arrival.Round && known.Host == arrival.Host
	case arrival.Host == known.Host:
		return arrival.Kernel == known.Kernel || arrival.Kernel == ""
	}
	return known.Stands() && arrival.Host == ""
}

// On gives the run after a change to one of its tasks.
func (c Change) On(run model.Run, task int64) model.Run {
	if c.Unsettled {
		run = Reopen(run)
	}
	if c.Revisit {
		run.Rewind(task)
	}
	return run
}
