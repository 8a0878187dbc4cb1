package coordinator

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Hearsay is what exports say against hosts, and against a total.
type Hearsay struct {
	// Suspects have any OnlyIn if they are suspect in that run alone.
	Suspects []model.Suspect
	Rivals   []string
}

// Import is answers that were computed elsewhere, on their way into a run.
type Import struct {
	// Tasks yields each task's answers. Those outside the run's shard are skipped.
	Tasks iter.Seq[[]model.Answer]
	Hearsay
	// Redundancy raises the run's, for its stored answers too.
	Redundancy float64
	// Hold keeps a scheduler from sending out the tasks of a new run that are about to be loaded.
	Hold bool
	// Progress, if not nil, gets the number of tasks gone through.
	Progress func(int64)
}

// Into adds the answers to a run, settles it, and returns how many were new. One that is there
// already is skipped, and one that differs starts a dispute. It commits in batches, and is
// safe to repeat after an error.
func (i Import) Into(ctx context.Context, db *store.DB, run model.Run) (added int64, err error) {
	// The doubts go in first, so that no interruption leaves subtotals without them.
	run, err = lock(ctx, db, run.RunKey, func(b *book) error {
		if b.Run = rules.Question(b.Run, i.Rivals); i.Hold && b.Run.State == model.Running {
			b.Run.State, b.Run.Importing = model.Paused, true
		}
		return b.SaveHearsay(ctx, i.Suspects)
	})
	if err != nil {
		return 0, err
	}
	if run, err = RaiseRedundancy(ctx, db, run, i.Redundancy); err != nil {
		return 0, err
	}
	if added, err = i.load(ctx, db, run); err == nil && run.Importing {
		_, err = Resume(ctx, db, run.RunKey, run.Mode)
	}
	if err == nil {
		_, err = Settle(ctx, db, run.RunKey)
	}
	return added, err
}

func (i Import) load(ctx context.Context, db *store.DB, run model.Run) (added int64, err error) {
	// Every host counts as new: its earlier answers say nothing of this file.
	draw := rules.Situation{}.NewDraw(run.Redundancy, nil, rand.Float64)
	var arrivals []model.Answer
	var seen int64
	commit := func() error {
		fresh, err := enterImported(ctx, db, run.RunKey, rules.Event{Arrivals: arrivals, Draw: draw})
		if added, arrivals = added+fresh, arrivals[:0]; i.Progress != nil {
			i.Progress(seen)
		}
		return err
	}
	for answers := range i.Tasks {
		if seen++; run.Shard.Has(answers[0].Task) {
			arrivals = append(arrivals, answers...)
		}
		if len(arrivals) >= batchSize {
			if err := commit(); err != nil {
				return added, err
			}
		}
	}
	err = commit()
	return added, err
}

func enterImported(ctx context.Context, db *store.DB, key model.RunKey, event rules.Event) (added int64, err error) {
	_, err = update(ctx, db, key, func(b *book) error {
		for i := range event.Arrivals {
			a := &event.Arrivals[i]
			if err := b.Run.Check(*a); err != nil {
				return err
			}
			a.Origin, a.Round, a.RecordedAt = model.FromImport, model.ImportRound, b.Now
		}
		rulings, err := b.enter(ctx, tasksOf(b.Run, event.Arrivals), event)
		if len(rulings) > 0 {
			b.Run = rules.Revive(b.Run)
		}
		added = int64(len(slices.DeleteFunc(rulings, func(r model.Ruling) bool { return r.Was != "" })))
		return err
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// RaiseRedundancy picks enough of a run's stored answers to make up the difference, and sets it for those to come.
func RaiseRedundancy(ctx context.Context, db *store.DB, run model.Run, redundancy float64) (model.Run, error) {
	if redundancy <= run.Redundancy {
		return run, nil
	}
	draw := rules.Situation{}.NewDraw((redundancy-run.Redundancy)/(1-run.Redundancy), nil, rand.Float64)
	return update(ctx, db, run.RunKey, func(b *book) error {
		var picked []int64
		for answer, err := range b.Accepted(ctx, 0) {
			if err != nil {
				return err
			}
			if draw(answer) {
				picked = append(picked, answer.Task)
			}
		}
		b.Run.Redundancy = redundancy
		return b.pick(ctx, picked, model.Redundancy)
	})
}
