//go:build unix

package clustertest

import (
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// asynqLease is how long asynq lets a task go without hearing from its worker.
const asynqLease = 30 * time.Second

// startWithFullQueue freezes a worker in the middle of a run, with messages waiting in Redis.
func startWithFullQueue(t *testing.T) (c *cluster, r *run, scheduler, worker *process) {
	c = newCluster(t)
	scheduler, worker = c.scheduler(), c.worker("steady", "--heartbeat", longHeartbeat)
	r = c.submitUsual()
	r.freezeBusy(worker)
	testserver.Eventually(t, "messages are waiting", func() bool { return len(c.pending()) > 0 })
	return c, r, scheduler, worker
}

func TestRedisFlushed(t *testing.T) {
	takeTurn(t)
	c, r, scheduler, worker := startWithFullQueue(t)
	must(t, c.keys.FlushAll(t.Context()).Err())
	scheduler.awaitLog("after a lost message")
	// The second time, it loses messages that were already sent again.
	testserver.Eventually(t, "the queue is filled again", func() bool { return len(c.pending()) > 0 })
	must(t, c.keys.FlushAll(t.Context()).Err())
	worker.thaw()
	r.finish()
}

func TestRedisKilledAndRestartedEmpty(t *testing.T) {
	takeTurn(t)
	c, r, scheduler, worker := startWithFullQueue(t)
	c.redis.Kill()
	worker.thaw()
	worker.awaitLog("trouble with Redis")
	r.awaitStalled("the scheduler cannot use Redis")
	r.checkMidRun()
	c.redis.Restart()
	r.finish()
	scheduler.awaitLog("after a lost message")
	scheduler.checkQuiet()
	worker.checkQuiet()
}

func TestRedisOutOfMemory(t *testing.T) {
	long(t)
	t.Parallel()
	c, r, scheduler, worker := startWithFullQueue(t)
	must(t, c.keys.ConfigSet(t.Context(), "maxmemory", "1").Err())
	must(t, c.keys.FlushAll(t.Context()).Err())
	worker.thaw()
	r.awaitStalled("OOM")
	worker.awaitLog("OOM")
	time.Sleep(3 * time.Second) // several sweeps
	if strings.Contains(scheduler.log(), "Redis is back") {
		t.Error("the scheduler takes a Redis that refuses every message for a working one")
	}
	r.checkMidRun()
	must(t, c.keys.ConfigSet(t.Context(), "maxmemory", "0").Err())
	r.finish()
	scheduler.checkQuiet()
	worker.checkQuiet()
}

func TestRedisFrozenBeyondTheLease(t *testing.T) {
	long(t)
	t.Parallel()
	c, r, scheduler, slow := startWithFullQueue(t)
	// The frozen worker stands for one whose tasks outlast the lease.
	held := r.heldBy(slow)
	scheduler.freeze()
	must(t, c.queue.Clear())
	awake := c.worker("awake")
	c.redis.Freeze()
	scheduler.thaw()
	time.Sleep(asynqLease + time.Second)
	r.awaitStalled("the scheduler cannot use Redis")

	slow.thaw()
	testserver.Eventually(t, "tasks whose lease ran out are stored", func() bool { return r.storedBy(slow, held) == len(held) })
	r.checkMidRun()
	c.redis.Thaw()
	r.finish()
	for _, p := range []*process{scheduler, slow, awake} {
		p.checkQuiet()
	}
	awake.awaitLog("trouble with Redis")
	// Each of them still works by itself.
	slow.freeze()
	c.submit("10").finish()
	awake.terminate()
	slow.thaw()
	c.submit("11").finish()
}
