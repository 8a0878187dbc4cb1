package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
)

// draw fetches a message only when somebody waits for one. Any fetched ahead would
// be kept from the direct workers, and taken for lost.
func (g *Gateway) draw(ctx context.Context, planVersion int) error {
	var matching sync.WaitGroup
	defer matching.Wait()
	g.line.awaitDemand(ctx, planVersion)
	return g.queue.ConsumeVersion(ctx, planVersion, g.Log, func(ctx context.Context, message queue.Message) {
		picked := g.line.expect()
		matching.Go(func() {
			defer picked()
			limited, cancel := context.WithTimeout(ctx, queryLimit)
			defer cancel()
			// The scheduler sends the job again, since its message is gone.
			if err := g.match(limited, message, picked); err != nil && !errors.Is(err, model.ErrNoRun) && ctx.Err() == nil {
				g.Log.Warn("could not give out a task", "error", err)
			}
		})
		g.line.awaitDemand(ctx, planVersion)
	})
}

// match finds an asker for a message's job, or lets the job go out again.
func (g *Gateway) match(ctx context.Context, message queue.Message, picked func()) error {
	run, err := g.openRun(ctx, message.Run)
	if err != nil || run.Fingerprint != message.Fingerprint || run.State != model.Running {
		return err
	}
	job, wanted, err := coordinator.Lendable(ctx, g.db, run, message.Task, message.Round, message.Attempt)
	if !wanted {
		return err
	}
	for {
		a, err := g.pick(ctx, run, job)
		if picked(); err != nil {
			return err
		}
		if a == nil {
			return coordinator.PassOver(ctx, g.db, job)
		}
		if rules.NeedsPass(run, a.worker) {
			// The job may be of the other pass, so the asker gets in line again.
			run, err = coordinator.KeepToAPass(ctx, g.db, run, a.worker)
			if a.reply <- (offer{err: err}); err != nil {
				return err
			}
			continue
		}
		given, err := g.lend(ctx, run, job, a)
		a.reply <- offer{given, err}
		if given == nil && err == nil { // the token may have been shut out while it waited
			return coordinator.PassOver(ctx, g.db, job)
		}
		if _, refused := errors.AsType[*wire.Refusal](err); !refused {
			return err
		}
	}
}

// openRun is a run with its recent progress.
func (g *Gateway) openRun(ctx context.Context, uid string) (model.Run, error) {
	runs, err := g.openRuns.recent(ctx)
	if err != nil {
		return model.Run{}, err
	}
	if i := slices.IndexFunc(runs, func(run model.Run) bool { return run.UID == uid && run.State == model.Running }); i >= 0 {
		return runs[i], nil
	}
	return g.db.RunByUID(ctx, uid)
}

// pick takes the first asker that may have a job, or returns nil.
func (g *Gateway) pick(ctx context.Context, run model.Run, job model.Job) (*asker, error) {
	takers, err := coordinator.SureTakers(g.db, run, job)
	if err != nil {
		return nil, err
	}
	if a := g.line.pick(run.Spec.Version, takers); a != nil || g.line.length() == 0 {
		return a, nil
	}
	asOf := time.Now()
	if !job.Lost { // otherwise a host may have lapsed this moment
		asOf = asOf.Add(-min(snapshotAge, g.Heartbeat))
	}
	processes, err := g.processes.since(ctx, asOf)
	if err == nil {
		takers, err = coordinator.Takers(g.db, run, job, processes)
	}
	if err != nil {
		return nil, err
	}
	return g.line.pick(run.Spec.Version, takers), nil
}

// lend gives neither a job nor an error if somebody else has been quicker.
func (g *Gateway) lend(ctx context.Context, run model.Run, job model.Job, a *asker) (*wire.Job, error) {
	lent, err := coordinator.Lend(ctx, g.db, run, job, a.guest.Token, a.worker, leastLoan*g.Heartbeat)
	if errors.Is(err, coordinator.ErrAllowance) {
		err = refuse(wire.OverLimit, "%v", err)
	}
	if !lent {
		return nil, err
	}
	g.Observer.Lent()
	t := newTicket(run, job)
	given := &wire.Job{Key: t.key(), Run: run.ID, Plan: run.Spec, Fingerprint: run.Fingerprint, Task: job.Task}
	for _, witness := range job.Tried {
		if a.guest.Own && witness.Host == a.worker.Host {
			given.KernelsUsed = append(given.KernelsUsed, witness.Kernel)
		}
	}
	given.Ticket, err = t.sealed(a.guest.seal)
	return given, err
}
