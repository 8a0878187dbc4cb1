package export

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const importBatch = 4096

// Import adds the subtotals that belong to a run of the ledger's plan, and returns how many were
// new to it. It commits in batches, so it is safe to repeat after an error. progress gets the
// number of subtotals gone through.
func (l *Ledger) Import(ctx context.Context, st *store.Store, run store.Run, progress func(done int64)) (added int64, err error) {
	if run.Fingerprint != l.Plan.Fingerprint() {
		return 0, fmt.Errorf("run %d has plan %s, but the files hold %s", run.ID, run.Fingerprint, Describe(l.Plan))
	}
	var batch []store.Answer
	var seen int64
	for s := range l.Subtotals() {
		if seen++; run.Has(s.Task) {
			batch = append(batch, store.Answer{
				Task: s.Task, Subtotal: s.Count, Host: s.Host, Kernel: search.Kernel(s.Kernel), Build: s.Build,
				CPU: time.Duration(math.Round(float64(s.CPUSeconds) * float64(time.Second))),
			})
		}
		if len(batch) == importBatch || seen == l.Tasks {
			fresh, err := aggregator.Import(ctx, st, run.ID, batch)
			if err != nil {
				return added, err
			}
			added, batch = added+int64(fresh), batch[:0]
			progress(seen)
		}
	}
	return added, nil
}
