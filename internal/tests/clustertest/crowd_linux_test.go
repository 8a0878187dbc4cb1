package clustertest

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/remote"
)

var crowdTokens = flag.Int("tokens", 1000, "for BenchmarkThousandWorkers, how many tokens they share")

// simulate is a worker of one thread, with connections of its own. It looks its subtotals up.
func simulate(ctx context.Context, client *remote.Client, id int, subtotals []string) {
	defer client.Close()
	var beating sync.WaitGroup
	defer beating.Wait()
	caller := wire.Caller{Worker: fmt.Sprint(id)}
	worker.Sleep(ctx, rand.N(worker.DefaultHeartbeat))
	beating.Go(func() {
		beat := wire.Beat{Caller: caller, Threads: 1, PlanVersion: search.PlanVersion, HeartbeatSeconds: worker.DefaultHeartbeat.Seconds()}
		for more := true; more; more = worker.Sleep(ctx, worker.DefaultHeartbeat) {
			_, _ = remote.Call[wire.BeatReply](ctx, client, wire.BeatPath, beat)
		}
	})
	for ctx.Err() == nil {
		reply, err := remote.Call[wire.TakeReply](ctx, client, wire.TakePath, caller)
		if job := reply.Job; job != nil {
			answers := wire.Answers{Answers: []wire.Answer{{Ticket: job.Ticket, Count: subtotals[job.Task]}}}
			_, err = remote.Call[wire.AnswersReply](ctx, client, wire.AnswersPath, answers)
		}
		if err != nil {
			worker.Sleep(ctx, time.Second)
		}
	}
}

func subtotalsOf(b *testing.B, spec search.Spec) (subtotals []string) {
	plan, err := search.NewPlan(spec)
	must(b, err)
	solver, err := search.NewSolver(search.Auto)
	must(b, err)
	for task := range plan.Tasks() {
		subtotal, err := solver.Solve(b.Context(), plan, task)
		must(b, err)
		subtotals = append(subtotals, subtotal.String())
	}
	return subtotals
}

func BenchmarkThousandWorkers(b *testing.B) {
	const workers, tasks = 1000, 30_000
	c, address := newDurableCluster(b), testserver.Address(b)
	c.scheduler(defaultHeartbeat...)
	gateway := c.gateway(address, defaultHeartbeat...)
	url, err := remote.ParseURL("http://"+address, false)
	must(b, err)
	subtotals, secrets := subtotalsOf(b, search.Spec{Problem: search.Problem{N: 13}, Method: search.Prefix, TasksWanted: tasks}), make([]token.Secret, *crowdTokens)
	for i := range secrets {
		secrets[i], err = coordinator.CreateToken(b.Context(), c.store, fmt.Sprint("volunteer ", i), coordinator.TokenTerms{})
		must(b, err)
	}
	var crowd sync.WaitGroup
	b.Cleanup(crowd.Wait)
	for id := range workers {
		crowd.Go(func() { simulate(b.Context(), remote.NewClient(url, secrets[id%len(secrets)]), id, subtotals) })
	}
	testserver.Eventually(b, "all have joined", func() bool {
		return column[int](c, "SELECT count(*) FROM processes WHERE active_until > 0")[0] == workers
	})
	connections := 0
	for b.Loop() {
		r := c.submit("13", "--method", "prefix", "--tasks", fmt.Sprint(tasks))
		r.watch(r.Tasks(), func() {
			connections = max(connections, len(column[int](c, "SELECT pid FROM pg_stat_activity WHERE application_name = $1", gateway.name)))
		})
		r.finish()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*tasks)/b.Elapsed().Seconds(), "tasks/s")
	b.ReportMetric(float64(connections), "connections")
	b.ReportMetric(gateway.peakMegabytes(b), "MB")
}
