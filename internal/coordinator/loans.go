package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// ErrAllowance means that a token holds as many jobs as it may.
var ErrAllowance = errors.New("which is all that it may; it gets more as it answers")

// Lendable finds the job that a message from the queue stands for, unless it is no longer wanted.
func Lendable(ctx context.Context, db *store.DB, run model.Run, task, round, attempt int64) (model.Job, bool, error) {
	if round == 0 && attempt == 1 { // nobody has had it, so there is nothing to read
		return model.Job{RunID: run.ID, Task: task, Reason: model.First, Attempt: 1}, run.Has(task), nil
	}
	return db.UnclaimedJob(ctx, run.ID, task, round)
}

// SureTakers is those of the Takers that are known without a look at who is at work.
func SureTakers(db *store.DB, run model.Run, job model.Job) (func(model.Process) bool, error) {
	plan, err := db.Plan(run)
	s := rules.Situation{Run: run, Plan: plan}
	return func(p model.Process) bool { return rules.Fresh(job) && s.Suits(job, p) }, err
}

// PassOver has a job that found no taker go out again a little later.
func PassOver(ctx context.Context, db *store.DB, job model.Job) error {
	return db.Unqueue(ctx, job, rules.PassOverPause(job))
}

// KeepToAPass gives a token its pass of a double check, if it needs one. It returns the run as it then is.
func KeepToAPass(ctx context.Context, db *store.DB, run model.Run, worker model.Process) (model.Run, error) {
	if !rules.NeedsPass(run, worker) {
		return run, nil
	}
	return lock(ctx, db, run.RunKey, func(b *book) error {
		s, err := b.situationWithShares(ctx)
		if err == nil {
			b.Run = s.KeepToAPass(worker, b.company.Processes)
		}
		return err
	})
}

// Lend gives a job to a token's worker, for at least some time. It returns false if somebody else has been quicker.
func Lend(ctx context.Context, db *store.DB, run model.Run, job model.Job, t model.Token, worker model.Process, least time.Duration) (bool, error) {
	plan, err := db.Plan(run)
	if err != nil {
		return false, err
	}
	loan := model.Loan{Token: t, Process: worker.ID, Host: worker.Host, Allowance: rules.Allowance(t), Period: rules.LoanPeriod(run.ProcessorSeconds(plan), least)}
	if lent, err := db.Lend(ctx, run, rules.Reassigned(job, worker.Host), loan); lent || err != nil {
		return lent, err
	}
	held, err := db.HeldBy(ctx, t.ID)
	if err == nil && held >= loan.Allowance {
		err = fmt.Errorf("this token holds %d tasks, %w", held, ErrAllowance)
	}
	return false, err
}
