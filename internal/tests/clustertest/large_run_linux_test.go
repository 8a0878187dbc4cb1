package clustertest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// BenchmarkMillionSubtotals has a cluster count the start and the end of one
// run. The true subtotals of the tasks between are imported, which is quicker.
func BenchmarkMillionSubtotals(b *testing.B) {
	const stored, stretch = 1_000_000, 30_000
	for b.Loop() {
		c := newDurableCluster(b)
		scheduler := c.scheduler(defaultHeartbeat...)
		c.startTwoWorkers()
		// The database has been used before, so its statistics know nothing of the new run.
		c.submit("10", "--method", "prefix", "--tasks", "200").finish()
		c.exec("ANALYZE")
		r := c.submit("16", "--method", "prefix", "--tasks", fmt.Sprint(stored+2*stretch))
		if r.Tasks() < stored+2*stretch {
			b.Fatalf("the plan has only %d tasks", r.Tasks())
		}
		var mostKeys int64
		var mostBytes float64
		sampleRedis := func() {
			keys, err := c.keys.DBSize(b.Context()).Result()
			must(b, err)
			mostKeys = max(mostKeys, keys)
			mostBytes = max(mostBytes, numberAfter(b, c.keys.Info(b.Context(), "memory").Val(), "used_memory:"))
		}

		early := r.watch(stretch, sampleRedis)
		c.nqueens("pause", r.arg)
		r.importUpTo(stored)
		c.nqueens("resume", r.arg)
		late := r.watch(stored+stretch, sampleRedis)
		var status []time.Duration
		for range 21 {
			_, took := c.timed("status", r.arg)
			status = append(status, took)
		}
		slices.Sort(status)
		r.watch(r.Tasks(), sampleRedis)
		if total := r.awaitEnd().Total; total.String() != r.published() {
			b.Fatalf("counted %v, want %s", total, r.published())
		}

		b.ReportMetric(scheduler.peakMegabytes(b), "scheduler-MB")
		b.ReportMetric(early, "early-tasks/s")
		b.ReportMetric(late, "late-tasks/s")
		b.ReportMetric(late/early, "late/early")
		b.ReportMetric(float64(status[len(status)/2].Milliseconds()), "status-median-ms")
		b.ReportMetric(float64(slices.Max(status).Milliseconds()), "status-max-ms")
		b.ReportMetric(float64(mostKeys), "redis-keys")
		b.ReportMetric(mostBytes/1e6, "redis-MB")
		b.ReportMetric(column[float64](c, "SELECT pg_total_relation_size('answers')")[0]/float64(r.Tasks()), "disk-B/subtotal")
	}
	b.ReportMetric(0, "ns/op")
}

func (r *run) importUpTo(tasks int64) {
	const batchSize = 4096
	t, db := r.cluster.t, r.cluster.store
	plan, err := db.Plan(r.Run)
	must(t, err)
	solver, err := search.NewSolver(search.Auto)
	must(t, err)
	for from := int64(0); from < tasks; from += batchSize {
		var answers []model.Answer
		for task := from; task < min(from+batchSize, tasks); task++ {
			start := time.Now()
			subtotal, err := solver.Solve(t.Context(), plan, task)
			must(t, err)
			answers = append(answers, model.Answer{Task: task, Subtotal: subtotal, Host: "elsewhere", Kernel: search.Go, CPU: time.Since(start)})
		}
		_, err := coordinator.Import{Tasks: slices.Chunk(answers, 1)}.Into(t.Context(), db, r.Run)
		must(t, err)
	}
}

func numberAfter(t testing.TB, text, label string) (number float64) {
	t.Helper()
	_, rest, _ := strings.Cut(text, label)
	_, err := fmt.Sscan(rest, &number)
	must(t, err)
	return number
}

func (p *process) peakMegabytes(b *testing.B) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	must(b, err)
	return numberAfter(b, string(status), "VmHWM:") * 1024 / 1e6
}
