package store

import (
	"context"
	"slices"

	"github.com/nqueens/nqueens/search"
)

// FindOrCreateByPlan returns a run of this very plan and shard, in any mode, or
// else creates one. It takes the newest that is neither done nor cancelled, and
// failing that the newest.
func (s *Store) FindOrCreateByPlan(ctx context.Context, plan *search.Plan, settings Settings) (run Run, found bool, err error) {
	err = s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, tx.serialize); err != nil {
			return err
		}
		runs, err := tx.runsWhere(ctx, "question = $1 AND fingerprint = $2", question(plan.Spec(), settings.Shard), plan.Fingerprint())
		if err != nil {
			return err
		}
		if found = len(runs) > 0; !found {
			run, err = tx.insertRun(ctx, plan, settings)
			return err
		}
		slices.Reverse(runs)
		unfinished := slices.IndexFunc(runs, func(r Run) bool { return r.State != Done && r.State != Cancelled })
		run = runs[max(unfinished, 0)]
		return nil
	})
	if err == nil {
		s.plans.Add(run.UID, plan)
	}
	return run, found, err
}
