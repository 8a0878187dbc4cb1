package local

import (
	"context"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

// PlanVerification draws a sample of a run's subtotals, and works out what recounting them would cost this worker.
func PlanVerification(ctx context.Context, db *store.DB, w *worker.Worker, run model.Run, sample int64) (*coordinator.Verification, error) {
	plan, err := db.Plan(run)
	if err != nil {
		return nil, err
	}
	return coordinator.PlanVerification(ctx, db, run.RunKey, sample, func(claims []model.Answer) float64 {
		first, kernel := claims[0], w.KernelFor(source.FirstRecount(w.Config, plan, claims))
		return first.CPU.Seconds() * search.RoughSlowdown(plan, first.Task, kernel, first.TimedKernel())
	})
}

// Verify recounts the sample, and calls progress after each task.
func Verify(ctx context.Context, db *store.DB, w *worker.Worker, v *coordinator.Verification, progress func()) error {
	recounts, err := source.Recounts(db, w, v.Before, v.Sample(ctx), func(claims []model.Answer, fresh model.Answer) {
		v.Note(claims, fresh)
		progress()
	})
	if err != nil {
		return err
	}
	return w.Work(ctx, recounts)
}
