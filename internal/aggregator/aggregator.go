// Package aggregator turns answers into totals. It judges each answer, asks for
// further counts where they are needed, projects the total, and finishes runs.
//
// Every function works under the run's lock, so any number of processes may call them at once.
package aggregator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const (
	// batchSize bounds the answers held in memory.
	batchSize = 4096
	// importRound is the round of every imported answer.
	importRound = -1
)

// Settle judges a run's new answers, and finishes the run if it is complete.
// It returns the run as it then stands.
func Settle(ctx context.Context, st *store.Store, runID int64) (store.Run, error) {
	for {
		drained := false
		run, err := update(ctx, st, runID, func(b *book) error {
			arrivals, err := b.TakeInbox(ctx, batchSize)
			if err != nil {
				return err
			}
			if _, err := b.enter(ctx, tasksOf(arrivals), arrivals, nil); err != nil {
				return err
			}
			if drained = len(arrivals) < batchSize; !drained {
				return nil
			}
			return b.finish(ctx)
		})
		if err != nil || drained {
			return run, err
		}
	}
}

// Confirm returns a run whose total, if it has one, is not in question. A check that
// was killed, or a worker while no scheduler runs, may have left a dissent unjudged.
func Confirm(ctx context.Context, st *store.Store, run store.Run) (store.Run, error) {
	if run.State != store.Done {
		return run, nil
	}
	unjudged, err := st.RunsWithInbox(ctx)
	if err != nil || !slices.Contains(unjudged, run.ID) {
		return run, err
	}
	return Settle(ctx, st, run.ID)
}

// ConfirmAll does as Confirm does for every run.
func ConfirmAll(ctx context.Context, st *store.Store) error {
	unjudged, err := st.RunsWithInbox(ctx)
	for _, id := range unjudged {
		run, err := st.Run(ctx, id)
		if err == nil && run.State == store.Done {
			_, err = Settle(ctx, st, id)
		}
		if err != nil && !errors.Is(err, store.ErrNoRun) {
			return err
		}
	}
	return err
}

// Import adds answers that were computed elsewhere, all or none, and returns
// how many were new. One that repeats a stored subtotal is skipped, and one that
// differs starts a dispute. Give it a few thousand at a time, then call Settle.
func Import(ctx context.Context, st *store.Store, runID int64, answers []store.Answer) (added int, err error) {
	_, err = update(ctx, st, runID, func(b *book) error {
		arrivals := make([]store.Answer, len(answers))
		for i, answer := range answers {
			if err := b.Run.Check(answer); err != nil {
				return err
			}
			answer.Round, answer.RecordedAt = importRound, b.Now
			arrivals[i] = answer
		}
		changes, err := b.enter(ctx, tasksOf(arrivals), arrivals, nil)
		added = changes.added
		return err
	})
	return added, err
}

// Withdrawal is what distrusting a host did to one run.
type Withdrawal struct {
	Run     store.Run
	Answers int
}

// Distrust bars a host's workers and withdraws all its answers, so that their
// tasks go out again. Finished runs that rested on them are reopened.
func Distrust(ctx context.Context, st *store.Store, host string) ([]Withdrawal, error) {
	if err := st.SetDistrusted(ctx, host, true); err != nil {
		return nil, err
	}
	runs, err := st.Runs(ctx)
	if err != nil {
		return nil, err
	}
	var withdrawals []Withdrawal
	var failure error
	for _, run := range runs {
		withdrawn := 0
		run, err := update(ctx, st, run.ID, func(b *book) (err error) {
			withdrawn, err = b.withdraw(ctx, host)
			return err
		})
		if err == nil && withdrawn > 0 {
			withdrawals = append(withdrawals, Withdrawal{run, withdrawn})
		}
		// One run that cannot be read must not keep the host's subtotals in the others.
		if failure == nil && !errors.Is(err, store.ErrNoRun) {
			failure = err
		}
	}
	return withdrawals, failure
}

func (b *book) withdraw(ctx context.Context, host string) (withdrawn int, err error) {
	arrivals, err := b.TakeInbox(ctx, math.MaxInt32)
	if err != nil {
		return 0, err
	}
	changes, err := b.enter(ctx, tasksOf(arrivals), arrivals, &host)
	for from := int64(0); err == nil; {
		withdrawn += changes.withdrawn
		var tasks []int64
		if tasks, err = b.TasksAnsweredBy(ctx, host, from, batchSize); len(tasks) == 0 {
			break
		}
		from = tasks[len(tasks)-1] + 1
		changes, err = b.enter(ctx, tasks, nil, &host)
	}
	return withdrawn, err
}

// book is a locked run with its plan and the aggregator's working state.
type book struct {
	*store.Ledger
	plan  *search.Plan
	tally tally
	// changed means that the run's progress must be worked out again.
	changed bool
}

func update(ctx context.Context, st *store.Store, runID int64, work func(*book) error) (store.Run, error) {
	return st.Update(ctx, runID, func(l *store.Ledger) error {
		plan, err := st.Plan(l.Run)
		if err != nil {
			return err
		}
		b := &book{Ledger: l, plan: plan, tally: newTally(plan)}
		if stored := l.Run.Progress.Tally; stored != nil {
			if err := json.Unmarshal(stored, &b.tally); err != nil || len(b.tally.Parts) != len(plan.Parts()) {
				return fmt.Errorf("the progress of run %d is damaged", runID)
			}
		}
		if err := work(b); err != nil {
			return err
		}
		return b.updateProgress(ctx)
	})
}

func tasksOf(answers []store.Answer) []int64 {
	seen := make(map[int64]bool, len(answers))
	var tasks []int64
	for _, answer := range answers {
		if !seen[answer.Task] {
			seen[answer.Task] = true
			tasks = append(tasks, answer.Task)
		}
	}
	return tasks
}
