package local

import (
	"context"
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
		if spec.Version = r.Version; spec.Method == search.Parity {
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
