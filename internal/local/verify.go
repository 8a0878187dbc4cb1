package local

import (
	"cmp"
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
	return coordinator.PlanVerification(ctx, db, run, sample, func(claims []model.Answer) float64 {
		first, kernel := claims[0], w.KernelFor(source.FirstRecount(w.Config, plan, claims))
		return first.CPU.Seconds() * search.RoughSlowdown(plan, first.Task, kernel, first.TimedKernel())
	})
}

// Verify recounts the sample, calls progress after each task, and judges the recounts. If they reopen a local
// run that was done, it has finish count that again.
//
// Even an interrupted check must not leave a disputed total standing, so it gives its findings then too, with no error.
func Verify(ctx context.Context, db *store.DB, w *worker.Worker, v *coordinator.Verification, progress func(), finish func(model.Run) (coordinator.Standing, error)) (coordinator.Findings, error) {
	recounts, err := source.Recounts(db, w, v.Before, v.Sample(ctx), func(claims []model.Answer, fresh model.Answer) {
		v.Note(claims, fresh)
		progress()
	})
	if err == nil {
		err = w.Work(ctx, recounts)
	}
	lasting := context.WithoutCancel(ctx)
	found, findErr := v.Findings(lasting, w.Host)
	if err == nil && findErr == nil && v.WasDone && found.State == model.Running && found.Mode == model.Local {
		// A run that fails here is reported by its state.
		if after, finishErr := finish(found.Run); after.State != model.Failed {
			err = finishErr
		}
		found, findErr = v.Findings(lasting, w.Host)
	}
	if ctx.Err() != nil {
		err = nil
	}
	return found, cmp.Or(err, findErr)
}
