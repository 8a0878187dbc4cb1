package worker

import (
	"context"
	"time"
)

const (
	reportBatch = 1024
	// reportGap lets short tasks share a commit. A subtotal waits no longer than this.
	reportGap = 20 * time.Millisecond
)

// report passes answers to the Source until there are no more. An error aborts the shift.
func (s *shift) report(ctx context.Context) (failure error) {
	var next time.Time
	for first := range s.finished {
		time.Sleep(time.Until(next))
		batch := []Result{first}
		for len(s.finished) > 0 && len(batch) < reportBatch {
			batch = append(batch, <-s.finished)
		}
		next = time.Now().Add(reportGap)
		if err := s.source.Report(ctx, batch); err != nil && failure == nil {
			failure = err
			s.abort(err)
		}
	}
	return failure
}
