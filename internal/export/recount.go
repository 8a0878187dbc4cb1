package export

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/search"
)

// Recount solves some ascending tasks again, one solver to a thread, and adds a finding for each
// line that differs. It calls progress, from one thread at a time, after each task.
func (l *Ledger) Recount(ctx context.Context, tasks []int64, solvers []*search.Solver, progress func(done int64)) error {
	type job struct {
		task    int64
		entries []entry
	}
	jobs := make(chan job)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(jobs)
		for task, entries := range l.drawnOf(tasks) {
			select {
			case jobs <- job{task, entries}:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	var lock sync.Mutex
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
				l.recounted = append(l.recounted, job.task)
				progress(int64(len(l.recounted)))
				lock.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	slices.Sort(l.recounted)
	return err
}

// Recounted lists the tasks that Recount has finished, ascending. It is never nil.
func (l *Ledger) Recounted() []int64 { return append([]int64{}, l.recounted...) }

// Legible reports whether every line of every file was understood.
func (l *Ledger) Legible() bool {
	faults := l.Findings.byFault
	return faults[Unreadable]+faults[Damaged]+faults[Malformed]+faults[CutOff]+faults[MixedPlans] == 0
}
