package coordinator

import (
	"cmp"
	"context"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func unfinished(run model.Run) bool { return run.State != model.Done && run.State != model.Cancelled }

// newest picks the last run that meets the first condition that any meets.
func newest(runs []model.Run, conditions ...func(model.Run) bool) (model.Run, bool) {
	for _, meets := range conditions {
		for _, run := range slices.Backward(runs) {
			if meets(run) {
				return run, true
			}
		}
	}
	return model.Run{}, false
}

// FindToResume returns an unfinished run of the same mode, problem, method, double check and
// shard, or else creates one. It prefers one with this very plan; any other keeps its own.
func FindToResume(ctx context.Context, db *store.DB, plan *search.Plan, settings model.Settings) (run model.Run, found bool, err error) {
	open := func(run model.Run) bool { return unfinished(run) && run.Mode == settings.Mode }
	return db.FindOrCreateRun(ctx, plan, settings, func(runs []model.Run) (model.Run, bool) {
		return newest(runs, func(run model.Run) bool { return open(run) && run.Fingerprint == plan.Fingerprint() }, open)
	})
}

// FindByOtherMethod returns an unfinished local run that differs from a spec by having some other
// method, unless there is also one with the spec's own.
func FindByOtherMethod(ctx context.Context, db *store.DB, spec search.Spec, other search.Method) (run model.Run, found bool, err error) {
	by := func(method search.Method) func(model.Run) bool {
		return func(run model.Run) bool {
			return unfinished(run) && run.Mode == model.Local && run.Spec.DoubleCheck == spec.DoubleCheck && run.Spec.Method == method
		}
	}
	runs, err := db.Twins(ctx, spec.Problem)
	run, _ = newest(runs, by(spec.Method), by(other))
	return run, run.Spec.Method == other, err
}

// FindByPlan returns a run of this very plan and shard, in any mode, or else creates one.
// It prefers one that is unfinished.
func FindByPlan(ctx context.Context, db *store.DB, plan *search.Plan, settings model.Settings) (run model.Run, found bool, err error) {
	same := func(run model.Run) bool { return run.Fingerprint == plan.Fingerprint() }
	return db.FindOrCreateRun(ctx, plan, settings, func(runs []model.Run) (model.Run, bool) {
		return newest(runs, func(run model.Run) bool { return same(run) && unfinished(run) }, same)
	})
}

// Stop pauses or cancels a run. Cancelling also ends the tasks under way; the answers are kept.
func Stop(ctx context.Context, db *store.DB, key model.RunKey, state model.State) (model.Run, error) {
	return lock(ctx, db, key, func(b *book) (err error) {
		b.Run, err = rules.Stop(b.Run, state)
		return err
	})
}

// Resume sets a run going in the given mode, with all its answers and a clean record of failures.
func Resume(ctx context.Context, db *store.DB, key model.RunKey, mode model.Mode) (model.Run, error) {
	return lock(ctx, db, key, func(b *book) error {
		before := b.Run
		if b.Run = rules.Resume(before, mode, b.Now); before.Mode != mode {
			if err := b.RecallJobs(ctx); err != nil {
				return err
			}
		}
		if before.State == b.Run.State {
			return nil
		}
		return b.ForgetFailures(ctx)
	})
}

// Changes are new settings for a run. A nil one stays as it is.
type Changes struct {
	Name       *string
	Priority   *int64
	Redundancy *float64
}

// Set changes a run's settings. A higher redundancy also picks among the subtotals that are
// stored already. A lower one leaves the recounts that have been picked.
func Set(ctx context.Context, db *store.DB, run model.Run, changes Changes) (model.Run, error) {
	if changes.Redundancy != nil {
		if _, err := RaiseRedundancy(ctx, db, run, *changes.Redundancy); err != nil {
			return run, err
		}
	}
	return lock(ctx, db, run.RunKey, func(b *book) error {
		b.Run.Name = *cmp.Or(changes.Name, &b.Run.Name)
		b.Run.Priority = *cmp.Or(changes.Priority, &b.Run.Priority)
		b.Run.Redundancy = *cmp.Or(changes.Redundancy, &b.Run.Redundancy)
		return nil
	})
}
