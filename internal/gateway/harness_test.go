package gateway

import (
	"cmp"
	"context"
	"errors"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/scheduler"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/remote"
	"github.com/nqueens/nqueens/worker/source"
)

const (
	q10       = 724
	heartbeat = 200 * time.Millisecond
)

// bench is a scheduler and a gateway on servers of their own.
type bench struct {
	testing.TB
	db    *store.DB
	queue *queue.Queue
	url   string
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	return newBenchOn(t)
}

// newLongBench is for a test that waits out several heartbeats.
func newLongBench(t *testing.T) *bench {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	return newBench(t)
}

func newBenchOn(t testing.TB) *bench {
	b := &bench{TB: t, db: teststore.Open(t, testserver.Database(t)), queue: must.Get(queue.Open(t.Context(), testserver.Redis(t).URL))}
	t.Cleanup(func() { _ = b.queue.Close() })
	b.background(scheduler.New(b.db, b.queue, scheduler.Config{Heartbeat: heartbeat}).Run)
	b.url = b.startGateway()
	return b
}

func (b *bench) startGateway() (url string) { return b.startGatewayWith(heartbeat) }

func (b *bench) startGatewayWith(heartbeat time.Duration) (url string) {
	return b.serve(must.Get(New(b.db, b.queue, Config{Heartbeat: heartbeat})))
}

func (b *bench) serve(g *Gateway) (url string) {
	server := httptest.NewServer(g.Handler())
	b.Cleanup(server.Close)
	b.background(g.Run)
	return server.URL
}

func (b *bench) background(do func(context.Context) error) {
	var done sync.WaitGroup
	done.Go(func() {
		if err := do(b.Context()); err != nil && b.Context().Err() == nil {
			b.Error(err)
		}
	})
	b.Cleanup(done.Wait)
}

func (b *bench) submit(tasks int64, redundancy float64) model.Run {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, Method: search.Prefix, TasksWanted: tasks}))
	return must.Get(b.db.CreateRun(b.Context(), plan, model.Settings{Mode: model.Queued, Redundancy: redundancy}))
}

func (b *bench) directWorker() {
	w := must.Get(worker.New(b.Context(), worker.Config{Host: "direct", Threads: 1, Heartbeat: time.Second}))
	b.background(func(ctx context.Context) error { return source.Serve(ctx, b.db, b.queue, w) })
	testserver.Eventually(b.TB, "the direct worker has joined", func() bool { return must.Get(b.db.KnowsHost(b.Context(), "direct")) })
}

func (b *bench) look(run model.Run) coordinator.Standing {
	return must.Get(coordinator.Look(b.Context(), b.db, run.RunKey))
}

func (b *bench) awaitEnd(run model.Run) (end coordinator.Standing) {
	b.Helper()
	testserver.Eventually(b.TB, "the run ends", func() bool {
		end = b.look(run)
		return end.State != model.Running
	})
	return end
}

func (b *bench) wantTotal(run model.Run) coordinator.Standing {
	b.Helper()
	end := b.awaitEnd(run)
	if end.Total == nil || end.Total.Int64() != q10 {
		b.Errorf("the run is %s (%s), with total %v", end.State, end.Failure, end.Total)
	}
	return end
}

// awaitTotal is wantTotal for a run that may first fail for want of a host.
func (b *bench) awaitTotal(run model.Run) coordinator.Standing {
	b.Helper()
	testserver.Eventually(b.TB, "the run is done", func() bool { return b.look(run).State == model.Done })
	return b.wantTotal(run)
}

// visitor speaks the protocol by hand, as well or as badly as a test likes.
type visitor struct {
	*bench
	secret token.Secret
	client *remote.Client
	caller wire.Caller
	labels wire.Labels
}

func (b *bench) visitor(name string) visitor {
	v := visitor{bench: b, secret: must.Get(coordinator.CreateToken(b.Context(), b.db, name, coordinator.TokenTerms{})), caller: wire.Caller{Worker: "one"}}
	v = v.through(b.url)
	must.Get(v.beat())
	return v
}

func (v visitor) through(url string) visitor {
	v.client = remote.NewClient(must.Get(remote.ParseURL(url, false)), v.secret)
	v.Cleanup(v.client.Close)
	return v
}

func (v visitor) beat(holding ...string) (wire.BeatReply, error) {
	return remote.Call[wire.BeatReply](v.Context(), v.client, wire.BeatPath, wire.Beat{
		Caller: v.caller, Labels: v.labels, Threads: 64, PlanVersion: search.PlanVersion, HeartbeatSeconds: wire.LongestHeartbeat.Seconds(), Holding: holding,
	})
}

func (v visitor) ask() (*wire.Job, error) {
	reply, err := remote.Call[wire.TakeReply](v.Context(), v.client, wire.TakePath, v.caller)
	return reply.Job, err
}

func (v visitor) take() (job *wire.Job) {
	v.Helper()
	testserver.Eventually(v.TB, "a job comes", func() bool {
		job = must.Get(v.ask())
		return job != nil
	})
	return job
}

// serve asks for jobs until the test ends, and does with each what the test says.
func (v visitor) serve(handle func(wire.Job) error) {
	v.background(func(ctx context.Context) (err error) {
		for err == nil {
			var job *wire.Job
			if _, err = v.beat(); err == nil {
				job, err = v.ask()
			}
			if job != nil {
				err = handle(*job)
			}
		}
		return err
	})
}

func solve(job wire.Job, offBy int64) wire.Answer {
	subtotal := must.Get(must.Get(search.NewSolver(search.Go)).Solve(context.Background(), must.Get(search.NewPlan(job.Plan)), job.Task))
	return wire.Answer{Ticket: job.Ticket, Count: subtotal.SetInt64(subtotal.Int64() + offBy).String()}
}

func (v visitor) answer(answers ...wire.Answer) ([]wire.Result, error) {
	for i := range answers {
		answers[i].Labels = cmp.Or(answers[i].Labels, v.labels)
	}
	reply, err := remote.Call[wire.AnswersReply](v.Context(), v.client, wire.AnswersPath, wire.Answers{Answers: answers})
	return reply.Results, err
}

func (v visitor) answering(offBy int64) func(wire.Job) error {
	return func(job wire.Job) error {
		_, err := v.answer(solve(job, offBy))
		return err
	}
}

func (v visitor) handBack(job wire.Job, failure string) error {
	_, err := remote.Call[struct{}](v.Context(), v.client, wire.HandBackPath, wire.HandBack{Caller: v.caller, Ticket: job.Ticket, Error: failure})
	return err
}

func codeOf(err error) wire.Code {
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		return refusal.Code
	}
	return ""
}
