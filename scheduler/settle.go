package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
)

const troubledPause = 10 * time.Second

// settle judges the new answers of queued runs or, in a sweep, looks over every run that may
// need it. It returns those that are still running and can be planned.
func (s *Scheduler) settle(ctx context.Context, sweep bool) ([]model.Run, error) {
	if sweep {
		s.reviewHosts(ctx)
	}
	runs, withInbox, err := s.candidates(ctx, sweep)
	if err != nil {
		return nil, err
	}
	var running []model.Run
	before := s.troubled
	s.troubled = map[int64]setback{}
	for _, run := range runs {
		if run.Mode != model.Queued {
			continue
		}
		if _, err := s.db.Plan(run); err != nil {
			s.log.Warn("leaving a run alone: this build cannot make its plan", "error", err)
			continue
		}
		last, troubled := before[run.ID]
		// A try at a locked run takes seconds, which the others would lose.
		if troubled && len(runs) > 1 && time.Since(last.at) < troubledPause {
			s.troubled[run.ID] = last
			continue
		}
		if troubled || s.errands.pending(run.ID) || slices.Contains(withInbox, run.ID) || sweep && run.State != model.Paused {
			ended, err := s.errands.try(run.ID, func(ctx context.Context) error {
				settled, err := coordinator.Settle(ctx, s.db, run.RunKey)
				if err == nil {
					s.logChange(ctx, run, settled)
				}
				return err
			})
			if !ended {
				if troubled {
					s.troubled[run.ID] = last
				}
				continue
			}
			if err == nil {
				run, err = s.db.Run(ctx, run.RunKey)
			}
			if err != nil {
				// One damaged run must not hold up the others.
				if !errors.Is(err, model.ErrNoRun) && ctx.Err() == nil {
					s.troubled[run.ID] = setback{err, run.ID, time.Now()}
					s.log.Warn("could not settle a run; trying again", "run", run.ID, "error", err)
				}
				continue
			}
		}
		if run.State == model.Running {
			running = append(running, run)
		}
	}
	return running, nil
}

// candidates is the open runs, those with a late answer, and in a sweep those that wait for another host.
func (s *Scheduler) candidates(ctx context.Context, sweep bool) (runs []model.Run, withInbox []int64, err error) {
	if runs, err = s.db.OpenRuns(ctx); err != nil {
		return nil, nil, err
	}
	if sweep {
		stuck, err := s.db.StuckRuns(ctx)
		if err != nil {
			return nil, nil, err
		}
		runs = append(runs, stuck...)
	}
	withInbox, err = s.db.RunsWithInbox(ctx)
	for _, id := range withInbox {
		if !slices.ContainsFunc(runs, func(run model.Run) bool { return run.ID == id }) {
			run, err := s.db.Run(ctx, model.RunKey{ID: id})
			if err != nil && !errors.Is(err, model.ErrNoRun) {
				return nil, nil, err
			}
			runs = append(runs, run)
		}
	}
	return runs, withInbox, err
}

// reviewHosts reopens the finished runs that rest on a host which has since come into doubt.
func (s *Scheduler) reviewHosts(ctx context.Context) {
	suspects, err := s.db.Suspects(ctx)
	for _, suspect := range suspects {
		if suspect.OnlyIn == "" && !slices.Contains(s.suspects, suspect.Host) {
			s.suspects = append(s.suspects, suspect.Host)
			s.log.Warn("a host has lost a dispute; all its subtotals are counted again elsewhere", "host", suspect.Host)
		}
	}
	if err == nil {
		_, err = s.errands.try(allRuns, func(ctx context.Context) error { return coordinator.ConfirmAll(ctx, s.db) })
	}
	if err != nil && ctx.Err() == nil && s.Health() == nil {
		s.log.Warn("could not look over the finished runs; trying again", "error", err)
	}
}

func (s *Scheduler) logChange(ctx context.Context, before, after model.Run) {
	switch {
	case after.State == model.Done && before.State != model.Done:
		s.logEnd(ctx, after.RunKey)
	case after.State != before.State:
		s.log.Info("run changed state", "run", after.ID, "state", after.State, "failure", after.Failure)
	case after.Rechecking && !before.Rechecking:
		s.log.Error("a run's subtotals do not add up; counting tasks again until they do", "run", after.ID,
			"tasks_at_most", after.Tasks()-after.TasksConfirmed)
	}
}

func (s *Scheduler) logEnd(ctx context.Context, key model.RunKey) {
	run, err := coordinator.Look(ctx, s.db, key)
	switch {
	case err != nil || run.State != model.Done:
	case run.Conflict != nil:
		s.log.Error("two runs of one problem have different totals; see nqueens status", "run", run.ID, "other", run.Conflict.Other.ID)
	default:
		s.log.Info("run done", "run", run.ID, "problem", run.Spec.String(), "count", run.Total.String())
		if comparison := report.Compare(run.Spec.Problem, run.Total); comparison.Differs() {
			s.log.Error("a count "+comparison.Finding()+"; see nqueens verify", "run", run.ID)
		}
	}
}
