package gateway

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
)

func (g *Gateway) take(ctx context.Context, who guest, caller wire.Caller) (reply wire.TakeReply, err error) {
	process, err := who.process(caller)
	if err != nil {
		return reply, err
	}
	if who.Distrusted {
		return reply, refuseDistrusted(who.Name)
	}
	worker, live, err := g.sight(ctx, who, process)
	switch worker.Own = who.Own; {
	case err != nil:
		return reply, err
	case !live:
		return reply, refuse(wire.UnknownWorker, "this worker is not listed as live; send a beat first")
	case worker.Distrusted:
		return reply, refuseDistrusted(worker.Host)
	}
	reply.Job, err = g.await(ctx, &asker{guest: who, worker: worker, reply: make(chan offer, 1)})
	if ctx.Err() != nil && reply.Job == nil {
		// One that hangs up could never be given a recount, so none may wait for it.
		g.sightings.Remove(process)
		_, _, err = g.setActive(context.WithoutCancel(ctx), who, process, 0)
	}
	return reply, err
}

func refuseDistrusted(host string) error {
	return refuse(wire.Distrusted, "the organiser of the count distrusts %q, so it gets no work", host)
}

// sighting is when a worker was last marked as active.
type sighting struct {
	at     time.Time
	worker model.Process
}

// sight marks a worker as active, and returns what is stored of it.
func (g *Gateway) sight(ctx context.Context, who guest, process string) (worker model.Process, live bool, err error) {
	if last, ok := g.sightings.Get(process); ok && time.Since(last.at) < g.Heartbeat {
		return last.worker, true, nil
	}
	if worker, live, err = g.setActive(ctx, who, process, activeTime*g.Heartbeat); live {
		g.sightings.Add(process, sighting{time.Now(), worker})
	}
	return worker, live, err
}

func (g *Gateway) setActive(ctx context.Context, who guest, process string, period time.Duration) (worker model.Process, live bool, err error) {
	err = who.query(ctx, func(ctx context.Context) (err error) {
		worker, live, err = g.db.SetActive(ctx, process, period)
		return err
	})
	return worker, live, err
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
