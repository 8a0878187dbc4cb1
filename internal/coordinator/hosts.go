package coordinator

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

func findBar(ctx context.Context, db *store.DB, host string) (*model.Bar, error) {
	bars, err := db.Bars(ctx)
	if i := slices.IndexFunc(bars, func(bar model.Bar) bool { return bar.Host == host }); i >= 0 {
		return &bars[i], nil
	}
	return nil, err
}

// IsDistrusted reports whether a host is.
func IsDistrusted(ctx context.Context, db *store.DB, host string) (bool, error) {
	bar, err := findBar(ctx, db, host)
	return bar != nil, err
}

// Cost is some work, by the CPU time that it took when it was last done.
type Cost struct {
	Tasks      int64
	CPUSeconds float64
}

// DistrustCost is the host's accepted subtotals, and about how many of them would be counted again:
// those that no other host could stand in for, and those that redundancy has picked.
func DistrustCost(ctx context.Context, db *store.DB, host string) (subtotals int64, recounts Cost, err error) {
	shares, err := db.SharesOf(ctx, host)
	for _, share := range shares {
		run, err := db.Run(ctx, model.RunKey{ID: share.RunID})
		if err != nil && !errors.Is(err, model.ErrNoRun) {
			return 0, Cost{}, err
		}
		alone := share.Tasks - share.Elsewhere + min(share.Elsewhere, int64(run.Redundancy*float64(share.Tasks)))
		subtotals, recounts.Tasks = subtotals+share.Tasks, recounts.Tasks+alone
		recounts.CPUSeconds += share.CPUSeconds * float64(alone) / float64(share.Tasks)
	}
	return subtotals, recounts, err
}

// Revision is how many of a host's answers were withdrawn from one run, or restored to it.
type Revision struct {
	Run     model.Run
	Answers int
}

// Distrust bars a host's workers and withdraws all its answers, so that their tasks go out again.
// Finished runs that rested on them are reopened. progress, if not nil, gets the number withdrawn so far.
func Distrust(ctx context.Context, db *store.DB, host string, progress func(int64)) ([]Revision, error) {
	if err := db.SetBar(ctx, model.Bar{Host: host, Withdrawing: true}); err != nil {
		return nil, err
	}
	revisions, err := reviseAll(ctx, db, host, rules.Event{Withdraw: &host}, progress)
	if err != nil {
		return revisions, err
	}
	return revisions, db.SetBar(ctx, model.Bar{Host: host})
}

// FinishDistrust completes a distrust that was interrupted, and reports whether the host is distrusted.
func FinishDistrust(ctx context.Context, db *store.DB, host string) (distrusted bool, err error) {
	bar, err := findBar(ctx, db, host)
	if bar != nil && bar.Withdrawing {
		_, err = Distrust(ctx, db, host, nil)
	}
	return bar != nil, err
}

// Restore undoes a distrust: the host may work again, and its answers are judged as if they had
// never left. So it is as suspect as it was.
func Restore(ctx context.Context, db *store.DB, host string, progress func(int64)) ([]Revision, error) {
	if err := cmp.Or(db.SetForgiven(ctx, host, false), db.LiftBar(ctx, host)); err != nil {
		return nil, err
	}
	return reviseAll(ctx, db, host, rules.Event{Restore: &host}, progress)
}

// Trusted is what Trust found.
type Trusted struct {
	WasDistrusted, WasSuspect bool
	// Owing is the runs whose unconfirmed subtotals keep the host suspect.
	Owing []int64
}

// Trust lets a host work again, and leaves its withdrawn answers out. A suspect is forgiven
// once none of its subtotals is unconfirmed, so that none gets into a total that way.
func Trust(ctx context.Context, db *store.DB, host string) (t Trusted, err error) {
	if t.WasDistrusted, err = FinishDistrust(ctx, db, host); err != nil {
		return t, err
	}
	suspects, err := db.Suspects(ctx)
	if err != nil {
		return t, err
	}
	if t.WasSuspect = slices.ContainsFunc(suspects, func(s model.Suspect) bool { return s.Host == host && s.OnlyIn == "" }); t.WasSuspect {
		runs, err := LookAll(ctx, db)
		for _, run := range runs {
			if slices.ContainsFunc(run.Suspects, func(s Unconfirmed) bool { return s.Host == host }) {
				t.Owing = append(t.Owing, run.ID)
			}
		}
		if err == nil && t.Owing == nil {
			err = db.SetForgiven(ctx, host, true)
		}
		if err != nil {
			return t, err
		}
	}
	return t, db.LiftBar(ctx, host)
}

func reviseAll(ctx context.Context, db *store.DB, host string, event rules.Event, progress func(int64)) (revisions []Revision, failure error) {
	runs, err := db.Runs(ctx)
	if err != nil {
		return nil, err
	}
	var done int64
	for _, run := range runs {
		before := done
		run, err := update(ctx, db, run.RunKey, func(b *book) error {
			return b.revise(ctx, host, event, func(answers int64) {
				if done += answers; progress != nil {
					progress(done)
				}
			})
		})
		if err == nil && done > before {
			revisions = append(revisions, Revision{run, int(done - before)})
		}
		// One run that cannot be read must not keep the host's subtotals in the others.
		if !errors.Is(err, model.ErrNoRun) {
			failure = cmp.Or(failure, err)
		}
	}
	return revisions, failure
}

func (b *book) revise(ctx context.Context, host string, event rules.Event, note func(answers int64)) error {
	if err := b.drainInbox(ctx); err != nil {
		return err
	}
	restoring := event.Restore != nil
	for from := int64(0); ; {
		tasks, err := b.TasksAnsweredBy(ctx, host, restoring, from, batchSize)
		if err != nil {
			return err
		}
		if len(tasks) == 0 {
			return b.finish(ctx, false)
		}
		rulings, err := b.enter(ctx, tasks, event)
		if err != nil {
			return err
		}
		note(int64(len(slices.DeleteFunc(rulings, func(r model.Ruling) bool { return r.Host != host }))))
		if from, b.Run = tasks[len(tasks)-1]+1, rules.Revive(b.Run); restoring {
			b.Run.Distrusted = slices.DeleteFunc(slices.Clone(b.Run.Distrusted), func(other string) bool { return other == host })
		} else {
			b.Run = rules.Disown(b.Run, host)
		}
	}
}
