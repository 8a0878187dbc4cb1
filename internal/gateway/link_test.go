package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/remote"
)

// link is what lies between a worker and the gateway. It calls pass to let a body through.
type link func(w http.ResponseWriter, path string, body []byte, pass func(body []byte))

// slowSolver is a real one that first does as a test says.
type slowSolver struct {
	worker.Solver
	first func(context.Context)
}

func (s slowSolver) SelfCheck(context.Context) error { return nil }

func (s slowSolver) Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error) {
	s.first(ctx)
	return s.Solver.Solve(ctx, plan, task)
}

// rent starts a real worker under a token of one's own, and gives that token's ID. Its loans outlast the test.
func (b *bench) rent(config worker.Config, beforeTask func(context.Context), through link) (tokenID string) {
	forward := httputil.NewSingleHostReverseProxy(must.Get(url.Parse(b.startGatewayWith(wire.LongestHeartbeat))))
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		through(w, r.URL.Path, body, func(body []byte) {
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
			forward.ServeHTTP(w, r)
		})
	}))
	b.Cleanup(proxy.Close)
	config.NewSolver = func(search.Kernel) (worker.Solver, error) {
		return slowSolver{must.Get(search.NewSolver(search.Go)), beforeTask}, nil
	}
	secret := must.Get(coordinator.CreateToken(b.Context(), b.db, "rented", coordinator.TokenTerms{Own: true}))
	w := must.Get(worker.New(b.Context(), config))
	source := must.Get(remote.NewSource(remote.NewClient(must.Get(remote.ParseURL(proxy.URL, false)), secret), w, b.TempDir()))
	b.background(func(ctx context.Context) error { return w.Work(ctx, source) })
	return secret.ID()
}

func atOnce(context.Context) {}

// asOneJob is a request as a gateway sees it that does not know the field "jobs".
func asOneJob(body []byte) []byte {
	var caller wire.Caller
	must.Do(json.Unmarshal(body, &caller))
	return must.Get(json.Marshal(caller))
}

func TestManyThreadsShareOneWaitingRequest(t *testing.T) {
	b := newBench(t)
	var waiting atomic.Int64
	b.rent(worker.Config{Threads: 800}, atOnce, func(_ http.ResponseWriter, path string, body []byte, pass func([]byte)) {
		if path == wire.TakePath {
			if now := waiting.Add(1); now > 1 {
				t.Errorf("%d requests wait", now)
			}
			defer waiting.Add(-1)
		}
		pass(body)
	})
	testserver.Eventually(t, "it asks", func() bool { return waiting.Load() > 0 })
	b.wantTotal(b.submit(100, 0))
}

func TestAGatewayThatGivesOneJobAtATimeIsAskedForEachThread(t *testing.T) {
	b := newBench(t)
	var waiting atomic.Int64
	b.rent(worker.Config{Threads: 8}, atOnce, func(_ http.ResponseWriter, path string, body []byte, pass func([]byte)) {
		if path == wire.TakePath {
			waiting.Add(1)
			defer waiting.Add(-1)
			body = asOneJob(body)
		}
		pass(body)
	})
	b.wantTotal(b.submit(30, 0))
	testserver.Eventually(t, "each thread has a request", func() bool { return waiting.Load() >= 8 })
}

func TestAProxyThatLimitsBodiesIsSentLessAtATime(t *testing.T) {
	const threads, mostBytes = 200, 16 << 10
	b := newLongBench(t)
	run, counting, delivering := b.submit(threads, 0), make(chan struct{}), make(chan struct{})
	var listed sync.Map
	var tickets, begun, tooLarge atomic.Int64
	wait := func(ctx context.Context, until chan struct{}) {
		select {
		case <-until:
		case <-ctx.Done():
		}
	}
	b.rent(worker.Config{Threads: threads, Heartbeat: time.Second}, func(ctx context.Context) {
		begun.Add(1)
		wait(ctx, counting)
	}, func(w http.ResponseWriter, path string, body []byte, pass func([]byte)) {
		var beat wire.Beat
		if must.Do(json.Unmarshal(body, &beat)); path == wire.AnswersPath {
			wait(t.Context(), delivering)
		}
		if len(body) > mostBytes {
			tooLarge.Add(1)
			http.Error(w, "<html>too large</html>", http.StatusRequestEntityTooLarge)
			return
		}
		for _, ticket := range beat.Holding {
			if _, known := listed.LoadOrStore(ticket, true); !known {
				tickets.Add(1)
			}
		}
		pass(body)
	})
	testserver.Eventually(t, "the beats have listed every job", func() bool { return tickets.Load() >= threads && begun.Load() >= threads })
	close(counting)
	close(delivering)
	if b.wantTotal(run); tooLarge.Load() == 0 {
		t.Error("no request was too large")
	}
}

func TestABeatFreesOnlyTheStraysOfItsPart(t *testing.T) {
	b := newBench(t)
	b.submit(500, 0)
	v := b.visitor("ada")
	kept, stray := v.take(), v.take()
	const parts = 1000
	testserver.Eventually(t, "the stray is freed", func() bool {
		must.Get(remote.Call[wire.BeatReply](t.Context(), v.client, wire.BeatPath, wire.Beat{
			Caller: v.caller, Threads: 64, PlanVersion: 1, HeartbeatSeconds: 15, Part: stray.Task, Parts: parts,
		}))
		return must.Get(b.db.HeldBy(t.Context(), v.secret.ID())) < 2
	})
	if held := must.Get(b.db.ClaimedBy(t.Context(), v.secret.ID()+":"+v.caller.Worker)); len(held) != 1 || held[0].Task != kept.Task {
		t.Errorf("it still has %v, and not just task %d", held, kept.Task)
	}
}

func TestJobsFetchedAheadGoBackWhenTasksTurnLong(t *testing.T) {
	b := newLongBench(t)
	b.submit(500, 0)
	var tasks, handedBack atomic.Int64
	id := b.rent(worker.Config{Threads: 1, Heartbeat: time.Second}, func(ctx context.Context) {
		if tasks.Add(1) > 10 {
			<-ctx.Done()
		}
	}, func(_ http.ResponseWriter, path string, body []byte, pass func([]byte)) {
		if pass(body); path == wire.HandBackPath {
			handedBack.Add(1)
		}
	})
	testserver.Eventually(t, "it has only the task under way", func() bool {
		return handedBack.Load() > 0 && must.Get(b.db.HeldBy(t.Context(), id)) == 1
	})
}

// One thread counts tasks of 0.1 s, with a round trip of 150 ms. It is timed from its first task to its last.
func BenchmarkFarAwayCard(bb *testing.B) {
	const tasks, taskTime, oneWay = 300, 100 * time.Millisecond, 75 * time.Millisecond
	for name, batches := range map[string]bool{"this gateway": true, "one job a request": false} {
		bb.Run(name, func(bb *testing.B) {
			b := newBenchOn(bb)
			var mu sync.Mutex
			var first, last time.Time
			var busy time.Duration
			b.rent(worker.Config{Threads: 1}, func(context.Context) {
				mu.Lock()
				defer mu.Unlock()
				began := time.Now()
				time.Sleep(taskTime)
				if last, busy = time.Now(), busy+time.Since(began); first.IsZero() {
					first = began
				}
			}, func(_ http.ResponseWriter, path string, body []byte, pass func([]byte)) {
				if !batches && path == wire.TakePath {
					body = asOneJob(body)
				}
				time.Sleep(oneWay)
				pass(body) // a short reply leaves only when this returns
				time.Sleep(oneWay)
			})
			b.wantTotal(b.submit(tasks, 0))
			mu.Lock()
			defer mu.Unlock()
			bb.ReportMetric(100*busy.Seconds()/last.Sub(first).Seconds(), "%busy")
		})
	}
}
