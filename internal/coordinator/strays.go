package coordinator

import (
	"cmp"
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// HandBackStrays frees the jobs that the database thinks a worker has and it has not, as when the reply to a claim
// was lost, or a crash undid a later write. Nothing else would free them while the worker lives.
// A loan younger than onItsWay may not have reached the worker yet, and is left alone.
func HandBackStrays(ctx context.Context, db *store.DB, worker model.Process, onItsWay time.Duration, isStray func(model.Job) bool) (err error) {
	var jobs []model.Job
	if worker.Token == "" {
		jobs, err = db.ClaimedBy(ctx, worker.ID)
	} else {
		jobs, err = db.LoansOlderThan(ctx, worker, onItsWay)
	}
	for _, job := range jobs {
		if err == nil && isStray(job) {
			// A token that loses a job has let that loan lapse.
			err = cmp.Or(db.NoteLapse(ctx, job), db.HandBack(ctx, job, worker.ID))
		}
	}
	return err
}
