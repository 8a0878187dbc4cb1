package local

import (
	"context"
	"fmt"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Import is exports on their way into a run.
type Import struct {
	Ledger *export.Ledger
	// Settings are those of a run that has to be created. Its Redundancy raises any run's.
	model.Settings
	// Into is the run to load, or nil for the one that has the plan.
	Into *model.Run
	// Created and Progress are called with a run that is new, and with the number of tasks gone through.
	Created  func(model.Run) error
	Progress func(int64)
}

// Load returns the run as it then is, and how many answers were new. It is safe to repeat after an error.
func (i Import) Load(ctx context.Context, db *store.DB) (run model.Run, added int64, err error) {
	plan, found := i.Ledger.Plan, i.Into != nil
	if found {
		run = *i.Into
	} else if run, found, err = coordinator.FindByPlan(ctx, db, plan, model.Settings{Mode: i.Mode, Shard: i.Shard}); err == nil && !found {
		err = i.Created(run)
	}
	if err != nil {
		return run, 0, err
	}
	if run.Fingerprint != plan.Fingerprint() {
		return run, 0, fmt.Errorf("run %d has plan %s, but the files hold %s", run.ID, run.Fingerprint, export.Describe(plan))
	}
	added, err = coordinator.Import{
		Tasks: i.Ledger.Answers(), Hearsay: i.Ledger.Hearsay, Redundancy: i.Redundancy, Hold: !found && run.Mode == model.Queued, Progress: i.Progress,
	}.Into(ctx, db, run)
	if err == nil {
		run, err = db.Run(ctx, run.RunKey)
	}
	return run, added, err
}
