package coordinator

import (
	"context"
	"maps"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
)

// batch gathers what an event does to some tasks, to be written in a few statements.
type batch struct {
	rulings []model.Ruling
	losses  []model.Loss
	shares  rules.ShareChanges
	closed  []int64
	opened  []model.Job
}

// enter applies an event to some tasks, each of which gets its own arrivals, and returns the rulings.
func (b *book) enter(ctx context.Context, tasks []int64, event rules.Event) ([]model.Ruling, error) {
	if len(tasks) == 0 {
		return nil, nil
	}
	stored, err := b.Answers(ctx, tasks)
	if err != nil {
		return nil, err
	}
	openJobs, err := b.Jobs(ctx, tasks)
	if err != nil {
		return nil, err
	}
	s, err := b.situation(ctx)
	if err != nil {
		return nil, err
	}
	jobs := make(map[int64]*model.Job, len(openJobs))
	for i, job := range openJobs {
		jobs[job.Task] = &openJobs[i]
	}
	changes := batch{shares: rules.ShareChanges{}}
	storedByTask, arrivalsByTask := byTask(stored), byTask(event.Arrivals)
	for _, number := range tasks {
		task := rules.Task{Number: number, Answers: storedByTask[number], Job: jobs[number]}
		event.Arrivals = arrivalsByTask[number]
		change := s.Apply(task, event)
		b.Run = change.On(b.Run, number)
		changes.add(s, task, change)
	}
	for _, ruling := range changes.rulings {
		b.tally.Note(b.plan, ruling, b.Run.Progress.ResumedAt)
		if ruling.Was == "" {
			b.Run.Progress.Charge(ruling.Answer)
		}
	}
	return changes.rulings, b.save(ctx, changes)
}

func (c *batch) add(s rules.Situation, task rules.Task, change rules.Change) {
	for i, answer := range change.Answers {
		var before model.Answer
		if i < len(task.Answers) {
			before = task.Answers[i]
		}
		if before.Verdict != answer.Verdict || before.Check != answer.Check {
			c.rulings = append(c.rulings, model.Ruling{Answer: answer, Was: before.Verdict})
		}
	}
	s.Credit(c.shares, task.Answers, -1)
	s.Credit(c.shares, change.Answers, +1)
	c.losses = append(c.losses, change.Losses...)
	if change.CloseJob {
		c.closed = append(c.closed, task.Number)
	}
	if change.OpenJob != nil {
		c.opened = append(c.opened, *change.OpenJob)
	}
}

func (b *book) save(ctx context.Context, c batch) error {
	if len(c.rulings) > 0 {
		b.changed = true
		if err := b.Save(ctx, c.rulings); err != nil {
			return err
		}
		if err := b.AddShares(ctx, slices.Collect(maps.Values(c.shares))); err != nil {
			return err
		}
	}
	if len(c.losses) > 0 {
		b.company = nil
		if err := b.SaveLosses(ctx, c.losses); err != nil {
			return err
		}
	}
	if err := b.CloseJobs(ctx, c.closed); err != nil {
		return err
	}
	return b.OpenJobs(ctx, c.opened, model.JobWaiting, "")
}

// tasksOf lists the run's tasks among some answers. Only damage gives an answer any other.
func tasksOf(run model.Run, answers []model.Answer) []int64 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(byTask(answers))), func(task int64) bool { return !run.Has(task) })
}

func byTask(answers []model.Answer) map[int64][]model.Answer {
	grouped := make(map[int64][]model.Answer, len(answers))
	for _, answer := range answers {
		grouped[answer.Task] = append(grouped[answer.Task], answer)
	}
	return grouped
}
