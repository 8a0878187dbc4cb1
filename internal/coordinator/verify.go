package coordinator

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Verification is a check of some of a run's subtotals by one host.
type Verification struct {
	db *store.DB
	// Before is the run at the start. WasDone is from before its answers were checked for damage.
	Before  model.Run
	WasDone bool
	Cost
	tasks []int64

	Recounted, SameKernel int64
	disagreed             []int64
}

// PlanVerification draws a sample of the accepted subtotals, each with equal chance, and adds
// every open dispute. cost says how long the recount of a task with these answers should take.
func PlanVerification(ctx context.Context, db *store.DB, stored model.Run, sample int64, cost func([]model.Answer) float64) (*Verification, error) {
	run, err := Inspect(ctx, db, stored.RunKey)
	if err != nil {
		return nil, err
	}
	v, left := &Verification{db: db, Before: run, WasDone: stored.State == model.Done}, run.Progress.TasksDone
	for answers, err := range db.Tasks(ctx, run.ID) {
		if err != nil {
			return nil, err
		}
		claims := Claims(answers)
		if len(claims) == 0 || !run.Has(claims[0].Task) {
			continue
		}
		drawn := claims[0].Verdict == model.Disputed
		if !drawn && left > 0 {
			if drawn = rand.Int64N(left) < sample; drawn {
				sample--
			}
			left--
		}
		if drawn {
			v.tasks, v.Tasks, v.CPUSeconds = append(v.tasks, claims[0].Task), v.Tasks+1, v.CPUSeconds+cost(claims)
		}
	}
	if v.Tasks == 0 {
		return nil, fmt.Errorf("run %d has no subtotals to verify yet", run.ID)
	}
	return v, nil
}

// Claims are those of a task's answers that a recount can confirm or contradict.
func Claims(answers []model.Answer) []model.Answer {
	return slices.DeleteFunc(slices.Clone(answers), func(a model.Answer) bool { return !a.Stands() || a.Verdict == model.Outvoted })
}

// Sample yields the claims of each task that was drawn.
func (v *Verification) Sample(ctx context.Context) iter.Seq2[[]model.Answer, error] {
	return func(yield func([]model.Answer, error) bool) {
		for tasks := range slices.Chunk(v.tasks, batchSize) {
			answers, err := v.db.Answers(ctx, v.Before.ID, tasks...)
			if err != nil {
				yield(nil, err)
				return
			}
			grouped := byTask(Claims(answers))
			for _, task := range tasks {
				if claims := grouped[task]; len(claims) > 0 && !yield(claims, nil) {
					return
				}
			}
		}
	}
}

// Contradicts reports whether a recount differs from any of the claims.
func Contradicts(fresh model.Answer, claims []model.Answer) bool {
	return slices.ContainsFunc(claims, func(a model.Answer) bool { return a.Subtotal == nil || a.Subtotal.Cmp(fresh.Subtotal) != 0 })
}

// Note takes in a task's recount.
func (v *Verification) Note(claims []model.Answer, fresh model.Answer) {
	if v.Recounted++; fresh.Kernel == claims[0].Kernel {
		v.SameKernel++
	}
	if Contradicts(fresh, claims) {
		v.disagreed = append(v.disagreed, fresh.Task)
	}
}

// Findings is what has come of a verification.
type Findings struct {
	Standing
	Disagreed int64
	// Answers is all those to the tasks that disagreed, by task.
	Answers []model.Answer
	// Outvoted is in how many of those tasks the verifying host lost and never gave the winning subtotal.
	Outvoted int64
	// Open means that some dispute in the run is not settled.
	Open bool
}

// Findings judges the recounts so far, which came from the given host.
func (v *Verification) Findings(ctx context.Context, host string) (f Findings, err error) {
	if _, err = Settle(ctx, v.db, v.Before.RunKey); err != nil {
		return f, err
	}
	if f.Standing, err = Look(ctx, v.db, v.Before.RunKey); err != nil {
		return f, err
	}
	if f.Answers, err = v.db.Answers(ctx, f.ID, v.disagreed...); err != nil {
		return f, err
	}
	f.Disagreed = int64(len(v.disagreed))
	for _, answers := range byTask(f.Answers) {
		own := slices.DeleteFunc(answers, func(a model.Answer) bool { return a.Host != host || a.Origin != model.FromVerify || !a.Stands() })
		if len(own) > 0 && len(Claims(own)) == 0 {
			f.Outvoted++
		}
	}
	first, err := v.db.Contested(ctx, f.ID, 1)
	f.Open = slices.ContainsFunc(first, func(a model.Answer) bool { return a.Verdict == model.Disputed })
	return f, err
}
