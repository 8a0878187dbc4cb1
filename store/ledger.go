package store

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
)

// Ledger is one run, locked for one transaction.
type Ledger struct {
	// Run is saved at the end, if it was changed.
	Run Run
	// Now is the database's clock.
	Now  time.Time
	rows *database.Ledger
}

// Update calls work with a run to itself, and commits all its changes or none.
// It returns the run as saved. work must not use the Store, except for Plan.
//
// Deprecated: changes made here go past the rules that keep a total right.
func (s *Store) Update(ctx context.Context, id int64, work func(*Ledger) error) (Run, error) {
	run, err := s.db().Update(ctx, model.RunKey{ID: id}, func(rows *database.Ledger) error {
		l := &Ledger{outerRun(rows.Run), rows.Now, rows}
		err := work(l)
		rows.Run = l.Run.inner()
		return err
	})
	return outerRun(run), err
}

// synced is the inner ledger, with the changes made to this one.
func (l *Ledger) synced() *database.Ledger {
	l.rows.Run, l.rows.Now = l.Run.inner(), l.Now
	return l.rows
}

// Rewind makes the search for tasks that need a job go back to a task.
func (l *Ledger) Rewind(task int64) { l.Run.rest.Rewind(task) }

// TakeInbox removes and returns up to limit of the run's new answers, oldest first.
func (l *Ledger) TakeInbox(ctx context.Context, limit int) ([]Answer, error) {
	answers, err := l.rows.TakeInbox(ctx, limit)
	return each(answers, outerAnswer), err
}

// Answers is like Store.Answers.
func (l *Ledger) Answers(ctx context.Context, tasks []int64) ([]Answer, error) {
	answers, err := l.rows.Answers(ctx, tasks)
	return each(answers, outerAnswer), err
}

// Accepted streams the accepted answers in task order, starting at a task.
func (l *Ledger) Accepted(ctx context.Context, from int64) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) { intact(l.Run.Fingerprint, l.rows.Accepted(ctx, from), yield) }
}

// TasksAnsweredBy lists up to limit tasks, starting at a task, that have an
// answer from a host that is not withdrawn.
func (l *Ledger) TasksAnsweredBy(ctx context.Context, host string, from int64, limit int) ([]int64, error) {
	return l.rows.TasksAnsweredBy(ctx, host, false, from, limit)
}

// Ruling gives an answer a new verdict.
type Ruling struct {
	Answer
	Was Verdict // empty for an answer that is new
}

// Save stores rulings, and keeps the run's count of tasks done, the hosts'
// shares and the task map in step with them.
func (l *Ledger) Save(ctx context.Context, rulings []Ruling) error {
	shares := rules.ShareChanges{}
	for _, r := range rulings {
		if r.Was == Accepted {
			shares.Add(r.inner(), rules.Unconfirmed, -1)
		}
		if r.Verdict == Accepted {
			shares.Add(r.inner(), rules.Unconfirmed, +1)
		}
	}
	rows := l.synced()
	err := rows.Save(ctx, each(rulings, func(r Ruling) model.Ruling { return model.Ruling{Answer: r.inner(), Was: model.Verdict(r.Was)} }))
	if err == nil {
		err = rows.AddShares(ctx, slices.Collect(maps.Values(shares)))
	}
	l.Run = outerRun(rows.Run)
	return err
}

// Jobs returns the open jobs of the given tasks.
func (l *Ledger) Jobs(ctx context.Context, tasks []int64) ([]Job, error) {
	return outerJobs(l.rows.Jobs(ctx, tasks))
}

// HasJobs reports whether the run has any open job.
func (l *Ledger) HasJobs(ctx context.Context) (bool, error) { return l.rows.HasJobs(ctx) }

// ReplaceJobs closes the jobs of some tasks, and then opens waiting jobs. Of
// those it reads Task, Round, Reason and Avoid.
func (l *Ledger) ReplaceJobs(ctx context.Context, closed []int64, opened []Job) error {
	if err := l.rows.CloseJobs(ctx, closed); err != nil {
		return err
	}
	return l.rows.OpenJobs(ctx, each(opened, Job.inner), model.JobWaiting, "")
}

// Hosts returns the hosts that are distrusted, and the others that have a live worker.
func (l *Ledger) Hosts(ctx context.Context) (live, distrusted []string, err error) {
	company, err := l.rows.Company(ctx)
	queued := l.Run.inner()
	queued.Mode = model.Queued
	return rules.NewSituation(queued, company.Processes, nil, nil).Live, each(company.Bars, func(b model.Bar) string { return b.Host }), err
}

// AddSample adds the run's present progress to its history.
func (l *Ledger) AddSample(ctx context.Context) error {
	return l.synced().AddSample(ctx, l.Run.Progress.inner().SampleAt(l.Now))
}

// ThinSamples drops every second sample of the run's history.
func (l *Ledger) ThinSamples(ctx context.Context) error { return l.rows.ThinSamples(ctx) }
