package aggregator

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/store"
)

// finish ends a run that has nothing left to wait for.
func (b *book) finish(ctx context.Context) error {
	run := &b.Run
	complete := run.Progress.TasksDone == run.Tasks()
	if run.State != store.Running || run.Unsent() > 0 && (!complete || run.Rechecking) {
		return nil
	}
	if busy, err := b.HasJobs(ctx); err != nil || busy {
		return err
	}
	b.changed = true

	_, distrusted, err := b.Hosts(ctx)
	if err != nil {
		return err
	}

	// The total rests on the answers themselves, never on running sums.
	sums := make([]*big.Int, len(b.plan.Parts()))
	for i := range sums {
		sums[i] = new(big.Int)
	}
	var counted, unbroken int64
	for answer, err := range b.Accepted(ctx, 0) {
		if err != nil {
			return err
		}
		if run.Mode == store.Queued && slices.Contains(distrusted, answer.Host) {
			// Distrust was interrupted before it came to this run.
			_, err := b.withdraw(ctx, answer.Host)
			return err
		}
		if !run.Has(answer.Task) {
			continue
		}
		if answer.Task == run.Shard.Task(unbroken) {
			unbroken++
		}
		sum := sums[b.plan.PartOf(answer.Task)]
		sum.Add(sum, answer.Subtotal)
		counted++
	}
	run.Progress.TasksDone = counted
	if unbroken < run.Tasks() {
		return b.failOn(ctx, run.Shard.Task(unbroken))
	}
	if run.Shard == (store.Shard{}) {
		total, err := b.plan.Total(sums)
		if err != nil {
			b.recheck(err)
			return nil
		}
		run.Total = total
	}
	run.State, run.FinishedAt, run.Rechecking = store.Done, b.Now, false
	return nil
}

// failOn stops a run at a task that has neither an accepted answer nor a job.
func (b *book) failOn(ctx context.Context, task int64) error {
	answers, err := b.Answers(ctx, []int64{task})
	b.Run.State = store.Failed
	if len(answers) == 0 {
		b.Run.Failure = fmt.Sprintf("the subtotal of task %d has gone from the database; resuming counts it again", task)
	} else {
		b.Run.Failure = fmt.Sprintf("the counts of task %d keep disagreeing; add another host, or distrust the one at fault", task)
	}
	return err
}

// recheck answers subtotals that do not add up: the first time by counting every task again.
func (b *book) recheck(cause error) {
	if !b.Run.Rechecking {
		b.Run.Rechecking = true
		b.Rewind(0)
		return
	}
	b.Run.State = store.Failed
	b.Run.Failure = fmt.Sprintf("%v, even after every task was counted again; try another kernel or machine with nqueens verify %d --all",
		cause, b.Run.ID)
}
