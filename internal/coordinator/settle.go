package coordinator

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Settle judges a run's new answers, reopens it if its total is in doubt, and finishes it if
// it is complete. It returns the run as stored, whose total has not been through the gate.
func Settle(ctx context.Context, db *store.DB, key model.RunKey) (model.Run, error) {
	return settle(ctx, db, key, false)
}

// Inspect is Settle, but it also checks every stored answer against its checksum.
func Inspect(ctx context.Context, db *store.DB, key model.RunKey) (model.Run, error) {
	return settle(ctx, db, key, true)
}

func settle(ctx context.Context, db *store.DB, key model.RunKey, inspect bool) (model.Run, error) {
	for {
		drained := false
		run, err := update(ctx, db, key, func(b *book) (err error) {
			if drained, err = b.enterInbox(ctx); err != nil || !drained {
				return err
			}
			return b.finish(ctx, inspect)
		})
		if err != nil || drained {
			return run, err
		}
	}
}

func (b *book) drainInbox(ctx context.Context) (err error) {
	for drained := false; !drained && err == nil; {
		drained, err = b.enterInbox(ctx)
	}
	return err
}

// enterInbox judges one batch, and reports whether that was the last.
func (b *book) enterInbox(ctx context.Context) (drained bool, err error) {
	arrivals, err := b.TakeInbox(ctx, batchSize)
	if err != nil || len(arrivals) == 0 {
		return true, err
	}
	var shares []model.Share
	if b.Run.Redundancy > 0 || slices.ContainsFunc(arrivals, model.Answer.Borrowed) {
		if shares, err = b.Shares(ctx); err != nil {
			return false, err
		}
	}
	s, err := b.situation(ctx)
	if err != nil {
		return false, err
	}
	processes := b.company.Processes
	// The global generator is ChaCha8, seeded by the operating system.
	rulings, err := b.enter(ctx, tasksOf(b.Run, arrivals), rules.Event{Arrivals: arrivals, Draw: s.NewDraw(b.Run.Redundancy, shares, rand.Float64)})
	if err != nil {
		return false, err
	}
	if err := b.endLapses(ctx, processes, rulings); err != nil {
		return false, err
	}
	if b.Run.State == model.Failed || slices.ContainsFunc(arrivals, func(a model.Answer) bool { return a.Origin != model.FromJob }) {
		b.Run = rules.Revive(b.Run)
	}
	return len(arrivals) < batchSize, nil
}

// endLapses waits again for the hosts that have given a new answer.
func (b *book) endLapses(ctx context.Context, processes []model.Process, rulings []model.Ruling) error {
	var hosts []string
	for _, p := range processes {
		if p.Lapsed && slices.ContainsFunc(rulings, func(r model.Ruling) bool { return r.Was == "" && r.Host == p.Host }) {
			hosts = append(hosts, p.Host)
		}
	}
	if len(hosts) == 0 {
		return nil
	}
	return b.EndLapses(ctx, hosts)
}

// finish ends a run that has nothing left to wait for.
func (b *book) finish(ctx context.Context, inspect bool) error {
	if err := b.reconsider(ctx); err != nil {
		return err
	}
	for {
		ending := rules.MayEnd(b.Run)
		if ending {
			busy, err := b.HasJobs(ctx)
			if err != nil {
				return err
			}
			ending = !busy
		}
		if !ending && !inspect && !b.Run.Outdated {
			return nil
		}
		mended, err := b.review(ctx, ending)
		if err != nil || !mended {
			return err
		}
	}
}

// reconsider looks at what may have changed outside the run, and at whether a recheck has done its job.
func (b *book) reconsider(ctx context.Context) error {
	if b.Run.Rechecking {
		if err := b.endRecheckOnceItFits(ctx); err != nil {
			return err
		}
	}
	if b.Run.State != model.Done && b.Run.StuckAmong == nil || b.Run.Outdated {
		return nil
	}
	s, err := b.situation(ctx)
	if err != nil {
		return err
	}
	shares, err := b.Shares(ctx)
	b.Run = s.Reconsider(shares)
	return err
}

func (b *book) endRecheckOnceItFits(ctx context.Context) error {
	s, err := b.situation(ctx)
	if err != nil {
		return err
	}
	if err := b.advanceTally(ctx); err != nil || b.tally.Sums(b.plan) == nil || !s.Fits(b.tally.Sums(b.plan)) {
		return err
	}
	b.Run, b.changed = rules.EndRecheck(b.Run), true
	tasks, err := b.TasksWithJobs(ctx)
	if err == nil {
		_, err = b.enter(ctx, tasks, rules.Event{})
	}
	return err
}

// review reads all the answers. If some must be judged again it does that, and nothing else.
func (b *book) review(ctx context.Context, ending bool) (mended bool, err error) {
	s, err := b.situation(ctx)
	if err != nil {
		return false, err
	}
	review := s.NewReview()
	for answers, err := range b.Tasks(ctx) {
		if err != nil {
			return false, err
		}
		review.Add(answers)
	}
	if len(review.Mend) > 0 {
		_, err := b.enter(ctx, review.Mend, rules.Event{})
		return true, err
	}
	verdict, err := review.Verdict(ctx)
	if err != nil {
		return false, err
	}
	if err := b.SetShares(ctx, review.Shares); err != nil {
		return false, err
	}
	if b.Run.Outdated = false; !ending && b.Run.State != model.Done {
		return false, nil
	}
	var recheck []int64
	review.Run = b.Run
	b.Run, recheck = review.Conclude(verdict, b.Now)
	b.changed = b.changed || b.Run.State != model.Done || ending
	return false, b.pick(ctx, recheck, model.Recheck)
}

// pick marks the accepted answers of some tasks to be counted again.
func (b *book) pick(ctx context.Context, tasks []int64, why model.Check) error {
	for some := range slices.Chunk(tasks, batchSize) {
		if _, err := b.enter(ctx, some, rules.Event{Pick: why}); err != nil {
			return err
		}
	}
	return nil
}
