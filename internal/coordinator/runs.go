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

// FindBegun returns an unfinished local run with the method and double check of one of the later specs
// of a problem, unless there is also one with those of the first.
func FindBegun(ctx context.Context, db *store.DB, specs []search.Spec) (run model.Run, found bool, err error) {
	like := make([]func(model.Run) bool, len(specs))
	for i, spec := range specs {
		like[i] = func(run model.Run) bool {
			return unfinished(run) && run.Mode == model.Local && run.Spec.DoubleCheck == spec.DoubleCheck && run.Spec.Method == spec.Method
		}
	}
	runs, err := db.Twins(ctx, specs[0].Problem)
	run, found = newest(runs, like...)
	return run, found && !like[0](run), err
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

// coresInACard is roughly how many cores one card stands in for.
const coresInACard = 400

// Worth is the CPU time that a processor would need for the work that a run holds.
func Worth(db *store.DB, run model.Run) float64 {
	p := run.Progress
	onCards := p.CardSeconds
	if onCards == 0 && p.Direct.OnCards { // stored progress may say only that there were cards
		onCards = p.CPUSeconds
	}
	measured := p.CPUSeconds + onCards*(coresInACard-1)
	if plan, err := db.Plan(run); err == nil && p.Borrowed { // it may have been on cards too, and what it claims is not believed
		return max(measured, plan.RoughCPUSeconds()*float64(p.TasksDone)/float64(plan.Tasks()))
	}
	return measured
}
