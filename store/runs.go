package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// shown passes a run that was just read or saved through the gate, if it may have a total.
func (s *Store) shown(ctx context.Context, run model.Run, err error) (Run, error) {
	if err != nil || run.State != model.Done {
		return outerRun(run), err
	}
	standing, err := coordinator.Look(ctx, s.db(), run.RunKey)
	return outerRun(standing.Run), err
}

// CreateRun stores a new run in the state Running.
func (s *Store) CreateRun(ctx context.Context, plan *search.Plan, settings Settings) (Run, error) {
	run, err := s.db().CreateRun(ctx, plan, settings.inner())
	return outerRun(run), err
}

// FindOrCreateRun returns a run of the same mode, problem, method, double check and shard that
// is neither done nor cancelled, or else creates one. A run that is found keeps its own plan.
func (s *Store) FindOrCreateRun(ctx context.Context, plan *search.Plan, settings Settings) (run Run, found bool, err error) {
	inner, found, err := coordinator.FindToResume(ctx, s.db(), plan, settings.inner())
	return outerRun(inner), found, err
}

// FindOrCreateByPlan returns a run of this very plan and shard, in any mode, or else creates one.
// It takes the newest that is neither done nor cancelled, and failing that the newest.
func (s *Store) FindOrCreateByPlan(ctx context.Context, plan *search.Plan, settings Settings) (run Run, found bool, err error) {
	inner, found, err := coordinator.FindByPlan(ctx, s.db(), plan, settings.inner())
	run, err = s.shown(ctx, inner, err)
	return run, found, err
}

// Run returns a run by its ID, or ErrNoRun.
func (s *Store) Run(ctx context.Context, id int64) (Run, error) {
	run, err := s.db().Run(ctx, model.RunKey{ID: id})
	return s.shown(ctx, run, err)
}

// RunByUID returns a run by its random identifier, or ErrNoRun.
func (s *Store) RunByUID(ctx context.Context, uid string) (Run, error) {
	run, err := s.db().RunByUID(ctx, uid)
	return s.shown(ctx, run, err)
}

// Runs lists every run, oldest first.
func (s *Store) Runs(ctx context.Context) ([]Run, error) {
	standings, err := coordinator.LookAll(ctx, s.db())
	return each(standings, func(s coordinator.Standing) Run { return outerRun(s.Run) }), err
}

// OpenRuns lists the runs that are running or paused, oldest first.
func (s *Store) OpenRuns(ctx context.Context) ([]Run, error) {
	runs, err := s.db().OpenRuns(ctx)
	return each(runs, outerRun), err
}

// Pause stops new tasks of a run from starting.
func (s *Store) Pause(ctx context.Context, id int64) (Run, error) {
	run, err := coordinator.Stop(ctx, s.db(), model.RunKey{ID: id}, model.Paused)
	return outerRun(run), err
}

// Cancel stops a run, tasks under way included, and keeps its answers.
func (s *Store) Cancel(ctx context.Context, id int64) (Run, error) {
	run, err := coordinator.Stop(ctx, s.db(), model.RunKey{ID: id}, model.Cancelled)
	return outerRun(run), err
}

// Resume sets a run going in the given mode, with all its answers and a clean
// record of failures. A run that is done only changes its mode.
func (s *Store) Resume(ctx context.Context, id int64, mode Mode) (Run, error) {
	run, err := coordinator.Resume(ctx, s.db(), model.RunKey{ID: id}, model.Mode(mode))
	return s.shown(ctx, run, err)
}

// Delete removes a run and all its answers.
func (s *Store) Delete(ctx context.Context, id int64) error { return s.db().Delete(ctx, id) }
