package export

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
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
	var agreeing []int64
	for _, solver := range solvers {
		group.Go(func() error {
			for job := range jobs {
				count, err := solver.Solve(ctx, l.Plan, job.task)
				if err != nil {
					return err
				}
				lock.Lock()
				if l.compare(job.task, job.entries, count) {
					agreeing = append(agreeing, job.task)
				}
				l.tried = append(l.tried, job.task)
				progress(int64(len(l.tried)))
				lock.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	slices.Sort(l.tried)
	l.recounted = slices.Sorted(slices.Values(agreeing))
	return err
}

// compare adds a finding for each answer that still has a claim, and differs from a recount.
func (l *Ledger) compare(task int64, entries []entry, count *big.Int) (agrees bool) {
	claims := coordinator.Claims(l.judged(task, entries))
	for _, e := range entries {
		a := l.answer(task, e)
		claimed := slices.ContainsFunc(claims, func(claim model.Answer) bool { return claim.Subtotal.Cmp(a.Subtotal) == 0 })
		if claimed && a.Subtotal.Cmp(count) != 0 && e.flags&(beside|contradicted) != beside {
			l.Findings.add(Finding{Fault: Recounted, place: l.place(e), Task: &task,
				Message: fmt.Sprintf("task %d has count %s, but a recount gives %s", task, describeClaim(a), count)})
		}
	}
	return !coordinator.Contradicts(model.Answer{Subtotal: count}, claims)
}

// auditor is the host of a recount. No file can name it, so it counts as another.
const auditor = "\x00"

// auditorsAnswer is a recount that has agreed with the winner of some answers.
func auditorsAnswer(answers []model.Answer) model.Answer {
	judged := slices.Clone(answers)
	rules.Judge(judged)
	claim := coordinator.Claims(judged)[0]
	return model.Answer{Task: claim.Task, Origin: model.FromVerify, Host: auditor, Subtotal: claim.Subtotal}
}

// Recounted lists the tasks that Recount has finished, ascending. It is never nil.
func (l *Ledger) Recounted() []int64 { return append([]int64{}, l.tried...) }

// Legible reports whether every line of every file was understood.
func (l *Ledger) Legible() bool {
	faults := l.Findings.byFault
	return faults[Unreadable]+faults[Damaged]+faults[Malformed]+faults[CutOff]+faults[MixedPlans] == 0
}
