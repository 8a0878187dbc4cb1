//go:build unix

package clustertest

import (
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestPostgresStoppedHardAndRestarted(t *testing.T) {
	t.Parallel()
	c := newClusterOnOwnPostgres(t)
	scheduler, worker := c.scheduler(), c.worker("holder", "--heartbeat", "5s")
	r := c.submitUsual()
	held := r.freezeBusy(worker)
	waiter := c.start("waiter", "wait", r.arg)
	testserver.Eventually(t, "wait is following the run", func() bool {
		return len(column[int](c, "SELECT pid FROM pg_stat_activity WHERE application_name = 'waiter' AND query LIKE '%verdict%'")) > 0
	})
	c.postgres.Kill()
	worker.thaw()
	worker.awaitLog("holding on and trying again")
	worker.awaitLog("missed a heartbeat")
	scheduler.awaitLog("trouble with the database")
	waiter.awaitLog("Waiting for the database")

	// With the scheduler still and the queue empty, the subtotals can only come from the worker's memory.
	scheduler.freeze()
	must(t, c.queue.Clear())
	c.restartPostgres()
	testserver.Eventually(t, "the held subtotals are stored", func() bool { return r.storedBy(worker, held) == len(held) })
	r.checkMidRun()
	scheduler.thaw()
	r.finish()
	if waiter.awaitExit(); waiter.exitCode != 0 || !strings.Contains(waiter.log(), "\n"+r.published()+"\n") {
		t.Errorf("wait exited with code %d", waiter.exitCode)
	}
	scheduler.checkQuiet()
	worker.checkQuiet()
}

// No query fails here, but every heartbeat is overdue when the database wakes.
func TestPostgresFrozenCostsNoTask(t *testing.T) {
	long(t)
	t.Parallel()
	const heartbeat = 2 * time.Second
	c := newClusterOnOwnPostgres(t)
	scheduler, worker := c.scheduler("--heartbeat", heartbeat.String()), c.worker("steady", "--heartbeat", heartbeat.String())
	time.Sleep(2 * heartbeat) // a scheduler that has just started takes no tasks away
	r := c.submitUsual()
	r.freezeBusy(worker)
	c.postgres.Freeze()
	time.Sleep(5 * heartbeat)
	c.postgres.Thaw()
	r.checkMidRun()
	// The scheduler gets there first.
	time.Sleep(heartbeat / 4)
	worker.thaw()
	r.finish()
	if strings.Contains(scheduler.log(), "after a lost worker") {
		t.Error("the worker's tasks were taken away before it could report back")
	}
}
