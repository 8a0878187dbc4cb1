package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
)

// A request that has its first job waits this long for each further one, and this long for all of them.
const gatherGap, gatherLimit = 25 * time.Millisecond, 250 * time.Millisecond

func (g *Gateway) take(ctx context.Context, who guest, request wire.Take) (reply wire.TakeReply, err error) {
	process, err := who.process(request.Caller)
	if err != nil {
		return reply, err
	}
	if request.Jobs < 0 || request.Jobs > wire.MostJobs {
		return reply, refuse(wire.BadRequest, `"jobs" must be from 1 to %d`, wire.MostJobs)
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
	reply.Job, err = g.await(ctx, who, worker, takeWait*g.Heartbeat)
	if request.Jobs > 0 {
		reply.More = []wire.Job{}
	}
	if reply.Job != nil && request.Jobs > 1 {
		reply.More = append(reply.More, g.gather(ctx, who, worker, request.Jobs-1)...)
	}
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

// gather gets up to a number of jobs, for as long as they come at once. Each waits its turn in the line.
func (g *Gateway) gather(ctx context.Context, who guest, worker model.Process, most int) (jobs []wire.Job) {
	ctx, cancel := context.WithTimeout(ctx, gatherLimit)
	defer cancel()
	var mu sync.Mutex
	var asked atomic.Int64
	var askers sync.WaitGroup
	for range min(most, mostMatching) {
		askers.Go(func() {
			for asked.Add(1) <= int64(most) {
				job, _ := g.await(ctx, who, worker, gatherGap) // the next request meets the same refusal
				if job == nil {
					return
				}
				mu.Lock()
				jobs = append(jobs, *job)
				mu.Unlock()
			}
		})
	}
	askers.Wait()
	return jobs
}

func (g *Gateway) await(ctx context.Context, who guest, worker model.Process, limit time.Duration) (*wire.Job, error) {
	a := &asker{guest: who, worker: worker, reply: make(chan offer, 1)}
	ctx, cancel := context.WithTimeout(ctx, limit)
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
