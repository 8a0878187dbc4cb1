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
	job, wanted := model.Job{RunID: run.ID, Task: message.Task, Attempt: 1}, run.Has(message.Task)
	if message.Round != 0 || message.Attempt != 1 { // only then can it have hosts to avoid
		job, wanted, err = g.db.UnclaimedJob(ctx, run.ID, message.Task, message.Round)
	}
	if !wanted {
		return err
	}
	for {
		a, pause, err := g.pick(ctx, run, job)
		if picked(); err != nil {
			return err
		}
		if a == nil {
			return g.db.Unqueue(ctx, job, pause)
		}
		given, err := g.lend(ctx, run, job, a)
		a.reply <- offer{given, err}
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

// pick takes an asker that the job should avoid only if no better host is at work anywhere.
func (g *Gateway) pick(ctx context.Context, run model.Run, job model.Job) (a *asker, pause time.Duration, err error) {
	if a = g.line.pick(run.Spec.Version, func(host string) bool { return !rules.Avoids(job, host) }); a != nil || g.line.length() == 0 {
		return a, 0, nil
	}
	situation, err := coordinator.Hosts(ctx, g.db, run)
	if err != nil {
		return nil, 0, err
	}
	a = g.line.pick(run.Spec.Version, func(host string) (suits bool) {
		wait, pass := situation.PassOver(job, host)
		pause = wait
		return !pass
	})
	return a, pause, nil
}

// lend gives neither a job nor an error if somebody else has been quicker.
func (g *Gateway) lend(ctx context.Context, run model.Run, job model.Job, a *asker) (*wire.Job, error) {
	plan, err := g.db.Plan(run)
	if err != nil {
		return nil, err
	}
	loan := model.Loan{
		Token: a.guest.Token, Process: a.process, Allowance: rules.Allowance(a.guest.Token),
		Period: rules.LoanPeriod(run.ProcessorSeconds(plan), leastLoan*g.Heartbeat),
	}
	lent, err := g.db.Lend(ctx, run, rules.Lent(job, loan.Token), loan)
	if err != nil {
		return nil, err
	}
	if !lent {
		held, err := g.db.HeldBy(ctx, loan.Token.ID)
		if err == nil && held >= loan.Allowance {
			err = refuse(wire.OverLimit, "this token holds %d tasks, which is all that it may; it gets more as it answers", held)
		}
		return nil, err
	}
	g.Observer.Lent()
	t := newTicket(run, job)
	sealed, err := t.sealed(a.guest.seal)
	return &wire.Job{Ticket: sealed, Key: t.key(), Run: run.ID, Plan: run.Spec, Fingerprint: run.Fingerprint, Task: job.Task}, err
}

func (g *Gateway) take(ctx context.Context, who guest, caller wire.Caller) (reply wire.TakeReply, err error) {
	a := &asker{guest: who, reply: make(chan offer, 1)}
	if a.process, err = who.process(caller); err != nil {
		return reply, err
	}
	if who.Distrusted {
		return reply, refuse(wire.Distrusted, "the organiser of the count distrusts %q, so it gets no work", who.Name)
	}
	if a.planVersion, err = g.sight(ctx, who, a.process); err != nil {
		return reply, err
	}
	if a.planVersion == 0 {
		return reply, refuse(wire.UnknownWorker, "this worker is not listed as live; send a beat first")
	}
	reply.Job, err = g.await(ctx, a)
	if ctx.Err() != nil && reply.Job == nil {
		// One that hangs up could never be given a recount, so none may wait for it.
		g.sightings.Remove(a.process)
		_, err = g.setActive(context.WithoutCancel(ctx), who, a.process, 0)
	}
	return reply, err
}

// sighting is when a worker was last marked as active.
type sighting struct {
	at          time.Time
	planVersion int
}

// sight marks a worker as active. It returns the newest plan version that the worker knows, or 0 if it is not live.
func (g *Gateway) sight(ctx context.Context, who guest, process string) (planVersion int, err error) {
	if last, ok := g.sightings.Get(process); ok && time.Since(last.at) < g.Heartbeat {
		return last.planVersion, nil
	}
	if planVersion, err = g.setActive(ctx, who, process, activeTime*g.Heartbeat); planVersion > 0 {
		g.sightings.Add(process, sighting{time.Now(), planVersion})
	}
	return planVersion, err
}

func (g *Gateway) setActive(ctx context.Context, who guest, process string, period time.Duration) (planVersion int, err error) {
	err = who.query(ctx, func(ctx context.Context) (err error) {
		planVersion, err = g.db.SetActive(ctx, process, period)
		return err
	})
	return planVersion, err
}

func (g *Gateway) await(ctx context.Context, a *asker) (*wire.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, takeWait*g.Heartbeat)
	defer cancel()
	var o offer
	for o == (offer{}) && ctx.Err() == nil {
		g.line.join(a)
		select {
		case o = <-a.reply:
		case <-ctx.Done():
			if !g.line.leave(a) {
				o = <-a.reply
			}
		}
	}
	return o.job, o.err
}
