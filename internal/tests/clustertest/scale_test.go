//go:build unix

package clustertest

import (
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/nqueens/nqueens/worker"
)

var ratioSize = flag.Int("size", 20, "board size for BenchmarkTwoWorkersAgainstEmbedded")

var defaultHeartbeat = []string{"--heartbeat", worker.DefaultHeartbeat.String()}

// newDurableCluster has a Postgres that syncs its commits, as a real one does.
func newDurableCluster(b *testing.B) *cluster { return newClusterOnOwnPostgres(b, "-c", "fsync=on") }

func (c *cluster) startTwoWorkers() (workers []*process) {
	for _, host := range []string{"one", "two"} {
		workers = append(workers, c.worker(host, append(defaultHeartbeat, "--threads", "1")...))
	}
	return workers
}

// timed runs a command that must succeed.
func (c *cluster) timed(args ...string) (said string, took time.Duration) {
	start := time.Now()
	said = c.nqueens(args...)
	return said, time.Since(start)
}

func BenchmarkTwoWorkersAgainstEmbedded(b *testing.B) {
	c := newDurableCluster(b)
	size := strconv.Itoa(*ratioSize)
	var embedded, distributed time.Duration
	for b.Loop() {
		want, took := c.timed("count", size, "--threads", "2", "--db", filepath.Join(b.TempDir(), "count.db"))
		embedded += took
		// The services run only for their own half, so that their idling does not slow the other.
		services := append(c.startTwoWorkers(), c.scheduler(defaultHeartbeat...))
		got, took := c.timed("submit", size, "--wait")
		distributed += took
		if got != want {
			b.Fatalf("the cluster counted %s, and one process %s", got, want)
		}
		for _, service := range services {
			service.terminate()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(embedded.Seconds()/float64(b.N), "embedded-s")
	b.ReportMetric(distributed.Seconds()/float64(b.N), "cluster-s")
	b.ReportMetric(distributed.Seconds()/embedded.Seconds(), "ratio")
}

func BenchmarkTinyTasks(b *testing.B) {
	c := newDurableCluster(b)
	c.scheduler(defaultHeartbeat...)
	c.startTwoWorkers()
	var tasks int64
	for b.Loop() {
		r := c.submit("13", "--method", "prefix", "--tasks", "20000")
		r.finish()
		tasks += r.Tasks()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(tasks)/b.Elapsed().Seconds(), "tasks/s")
}

func BenchmarkSubmit(b *testing.B) {
	c := newDurableCluster(b)
	for _, size := range []string{"28", "32"} {
		b.Run("n="+size, func(b *testing.B) {
			c := *c
			c.t = b
			for b.Loop() {
				c.nqueens("submit", size)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N), "ms")
		})
	}
}

func BenchmarkWorkerConnections(b *testing.B) {
	for _, threads := range []int{1, 64} {
		b.Run(fmt.Sprintf("threads=%d", threads), func(b *testing.B) {
			c := newCluster(b)
			c.scheduler(defaultHeartbeat...)
			busy := c.worker("busy", "--threads", strconv.Itoa(threads))
			most := 0
			for b.Loop() {
				r := c.submit("13", "--method", "prefix", "--tasks", "3000")
				r.watch(r.Tasks(), func() {
					most = max(most, len(column[int](c, "SELECT pid FROM pg_stat_activity WHERE application_name = $1", busy.name)))
				})
				r.finish()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(most), "connections")
		})
	}
}

// watch calls sample ten times a second until a number of tasks are done. It
// returns their rate, from the first change that it sees to the last.
func (r *run) watch(until int64, sample func()) (tasksPerSecond float64) {
	t := r.cluster.t
	tasksDone := func() int64 {
		now, err := r.cluster.store.Run(t.Context(), r.RunKey)
		must(t, err)
		return now.Progress.TasksDone
	}
	var first int64
	var start time.Time
	for done, moved := tasksDone(), time.Now(); ; time.Sleep(100 * time.Millisecond) {
		sample()
		if now := tasksDone(); now != done {
			if done, moved = now, time.Now(); start.IsZero() {
				first, start = done, moved
			}
		}
		if done >= until {
			return float64(done-first) / moved.Sub(start).Seconds()
		}
		if time.Since(moved) > time.Minute {
			t.Fatalf("the run is stuck at %d tasks", done)
		}
	}
}
