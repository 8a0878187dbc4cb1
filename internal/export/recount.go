package export

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/search"
)

// Recount solves sample of the tasks again, drawn at random, one solver to a thread, and adds a
// finding for each line that differs. It calls progress, from one thread at a time, after each task.
func (l *Ledger) Recount(ctx context.Context, sample int64, solvers []*search.Solver, progress func(done int64)) error {
	type job struct {
		task    int64
		entries []entry
	}
	jobs := make(chan job)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(jobs)
		// Selection sampling: every set of tasks is equally likely, and none has to be held.
		left := l.Tasks
		for task, entries := range l.byTask() {
			if rand.Int64N(left) < sample {
				select {
				case jobs <- job{task, entries}:
					sample--
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			left--
		}
		return nil
	})
	var lock sync.Mutex
	var done int64
	for _, solver := range solvers {
		group.Go(func() error {
			for job := range jobs {
				count, err := solver.Solve(ctx, l.Plan, job.task)
				if err != nil {
					return err
				}
				lock.Lock()
				for _, e := range job.entries {
					if written := l.subtotal(job.task, e); written.Count.Cmp(count) != 0 {
						l.Findings.add(Finding{Fault: Recounted, place: l.place(e), Task: &job.task,
							Message: fmt.Sprintf("task %d has count %s, but a recount gives %s", job.task, written.claim(), count)})
					}
				}
				done++
				progress(done)
				lock.Unlock()
			}
			return nil
		})
	}
	return group.Wait()
}

// Legible reports whether every line of every file was understood.
func (l *Ledger) Legible() bool {
	faults := l.Findings.byFault
	return faults[Unreadable]+faults[Malformed]+faults[CutOff]+faults[MixedPlans] == 0
}
