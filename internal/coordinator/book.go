// Package coordinator carries out every decision about a task, a host or a run. It reads
// the facts, asks package rules, and stores what that says.
//
// All changes are made under the run's lock, so any number of processes may call it at once.
package coordinator

import (
	"context"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// batchSize bounds the answers held in memory.
const batchSize = 4096

// book is a locked run.
type book struct {
	*store.Ledger
	db      *store.DB      // for Plan alone
	company *store.Company // read when it is first needed

	// The rest is there only under update.
	plan  *search.Plan
	tally *aggregator.Tally
	// changed means that the run's progress must be worked out again.
	changed bool
}

func lock(ctx context.Context, db *store.DB, key model.RunKey, work func(*book) error) (model.Run, error) {
	return db.Update(ctx, key, func(l *store.Ledger) error {
		l.Run = rules.MendTimes(l.Run, l.Now)
		b, before := &book{Ledger: l, db: db}, l.Run.State
		err := work(b)
		if b.changed || l.Run.State == model.Running && before != model.Running {
			l.Run.Progress.MovedAt = l.Now
		}
		return err
	})
}

// update is lock for work that may change the run's answers.
func update(ctx context.Context, db *store.DB, key model.RunKey, work func(*book) error) (model.Run, error) {
	return lock(ctx, db, key, func(b *book) (err error) {
		if b.plan, err = db.Plan(b.Run); err != nil {
			return err
		}
		if b.tally, err = aggregator.Load(b.plan, b.Run); err != nil {
			return err
		}
		before := b.Run.Progress
		if err := work(b); err != nil {
			return err
		}
		return b.updateProgress(ctx, before)
	})
}

func (b *book) situation(ctx context.Context) (rules.Situation, error) {
	if b.company == nil {
		company, err := b.Company(ctx)
		if err != nil {
			return rules.Situation{}, err
		}
		b.company = &company
	}
	plan, err := b.db.Plan(b.Run)
	return situationOf(b.Run, plan, *b.company), err
}

// situationWithShares is for a decision that may have to know in which pass each token is believed.
func (b *book) situationWithShares(ctx context.Context) (s rules.Situation, err error) {
	if s, err = b.situation(ctx); err == nil && b.Run.Progress.Borrowed {
		s.Shares, err = b.Shares(ctx)
	}
	return s, err
}

func situationOf(run model.Run, plan *search.Plan, c store.Company) rules.Situation {
	return rules.NewSituation(run, plan, c.Processes, c.Suspects, c.Bars)
}

func (b *book) advanceTally(ctx context.Context) error {
	return b.tally.Advance(b.plan, b.Run, b.Accepted(ctx, b.tally.Stretch))
}

func (b *book) updateProgress(ctx context.Context, before model.Progress) error {
	if behind := b.tally.Behind && b.Run.State == model.Running; !b.changed && !behind {
		return nil
	}
	if err := b.advanceTally(ctx); err != nil {
		return err
	}
	recounts, err := b.recountsDue(ctx)
	if err != nil {
		return err
	}
	idleAt, add, thin := b.tally.Sample(b.Now, b.Run.State == model.Done)
	if err = b.tally.Summarize(b.plan, &b.Run, recounts, b.Now); err == nil && thin {
		err = b.ThinSamples(ctx)
	}
	for _, at := range idleAt {
		if err == nil {
			err = b.AddSample(ctx, before.SampleAt(at))
		}
	}
	if err == nil && add {
		err = b.AddSample(ctx, b.Run.Progress.SampleAt(b.Now))
	}
	return err
}

func (b *book) recountsDue(ctx context.Context) (int64, error) {
	s, err := b.situation(ctx)
	if err != nil || len(s.Suspects) == 0 && !b.Run.Rechecking && !b.Run.Progress.Borrowed {
		return 0, err
	}
	shares, err := b.Shares(ctx)
	return s.RecountsDue(shares), err
}
