package local

import (
	"context"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// DeservesDoubleCheck reports whether a plan is long enough for a machine to slip, and no published term would show it.
func DeservesDoubleCheck(plan *search.Plan) bool {
	_, published := search.Published(plan.Spec().Problem)
	return !published && plan.RoughCPUSeconds() > time.Hour.Seconds()
}

// Request is a plan that was asked for, and which of its choices were left to the defaults.
// Work that was begun under other defaults goes on as it is.
type Request struct {
	Plan                *search.Plan
	AnyMethod, AnyCheck bool
	Version             int // the plan version that was named, or 0
}

// specs lists those that would answer the request, the plan's own first.
func (r Request) specs() []search.Spec {
	specs := []search.Spec{r.Plan.Spec()}
	if spec := specs[0]; r.AnyMethod && spec.N <= search.MaxN && len(spec.Queens)+len(spec.Blocked) > 0 && r.Version != 1 {
		if spec.Version = min(r.Version, lastUnrolled); spec.Method == search.Parity {
			spec.Method = search.Tight
		} else {
			spec.Method = search.Parity
		}
		specs = append(specs, spec)
	}
	for _, spec := range specs {
		if r.AnyCheck && spec.DoubleCheck {
			spec.DoubleCheck = false
			specs = append(specs, spec)
		}
	}
	return specs
}

// Run finds the unfinished local run that answers the request, or else creates one.
func (r Request) Run(ctx context.Context, db *store.DB) (run model.Run, found bool, err error) {
	if run, found, err = coordinator.FindBegun(ctx, db, r.specs()); found || err != nil {
		return run, found, err
	}
	return coordinator.FindToResume(ctx, db, r.Plan, model.Settings{Mode: model.Local})
}

// longRun is the time, by the clock or of the processor, beyond which a finished count is not repeated unasked.
const longRun = 10 * time.Minute

// Finished finds a long local run that has answered the request, unless an unfinished one is to go on.
// A run that turns out to be damaged or in doubt is reopened, for Run to find.
func (r Request) Finished(ctx context.Context, db *store.DB) (run model.Run, found bool, err error) {
	asked := r.Plan.Spec()
	runs, err := db.Twins(ctx, asked.Problem)
	if err != nil {
		return run, false, err
	}
	for _, twin := range runs {
		alike := func(spec search.Spec) bool {
			return spec.Method == twin.Spec.Method && spec.DoubleCheck == twin.Spec.DoubleCheck
		}
		if twin.Mode != model.Local || twin.State == model.Cancelled || !slices.ContainsFunc(r.specs(), alike) {
			continue
		}
		if twin.State != model.Done {
			return model.Run{}, false, nil
		}
		cutAsAsked := (r.Version == 0 || r.Version == twin.Spec.Version) && (asked.TasksWanted == 0 || asked.TasksWanted == twin.Spec.TasksWanted)
		if cutAsAsked && max(twin.Progress.CPUSeconds, twin.FinishedAt.Sub(twin.CreatedAt).Seconds()) > longRun.Seconds() {
			run, found = twin, true
		}
	}
	if found {
		run, err = coordinator.Inspect(ctx, db, run.RunKey)
	}
	return run, found && err == nil && run.State == model.Done, err
}
