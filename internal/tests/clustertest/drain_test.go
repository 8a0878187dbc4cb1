//go:build unix

package clustertest

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func (p *process) awaitCleanExit(says string) {
	p.cluster.t.Helper()
	if p.awaitExit(); p.exitCode != 0 || !strings.Contains(p.log(), says) {
		p.cluster.t.Errorf("%s exited with %d, and should say %q", p.name, p.exitCode, says)
	}
}

func TestADrainedWorkerFinishesItsTasks(t *testing.T) {
	for name, start := range map[string]func(*cluster) *process{
		"direct": func(c *cluster) *process { return c.worker("leaver") },
		"token": func(c *cluster) *process {
			address := testserver.Address(c.t)
			c.gateway(address)
			return c.volunteer("leaver", "http://"+address).join()
		},
	} {
		t.Run(name, func(t *testing.T) {
			takeTurn(t)
			c := newCluster(t)
			c.scheduler()
			// A task outlasts the heartbeat at which the worker hears.
			leaver, r := start(c), c.submit("16", "--method", "prefix", "--tasks", "8")
			testserver.Eventually(t, "it is at work", func() bool { return len(r.heldBy(leaver)) == usualThreads })
			held := r.heldBy(leaver)
			c.nqueens("workers", "drain", "leaver")
			leaver.awaitCleanExit("asked to drain")
			if r.checkMidRun(); r.storedBy(leaver, held) != len(held) || strings.Contains(c.nqueens("workers"), "leaver") {
				t.Errorf("it had tasks %v, and stored %v", held, r.storedTasks())
			}
			if said, err := c.command("workers", "drain", "leaver").CombinedOutput(); err == nil || !strings.Contains(string(said), "no live worker") {
				t.Errorf("draining it again: %s", said)
			}
		})
	}
}

func TestAWorkerLeavesByItself(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	c.worker("idle", "--exit-when-idle", "300ms").awaitCleanExit("no task for 300ms")
	r := c.submit("16", "--method", "prefix", "--tasks", "8")
	testserver.Eventually(t, "a task is queued", func() bool { return len(c.pending()) > 0 })
	c.worker("slot", "--threads", "1", "--for", "1s", "--exit-when-idle", "900ms").awaitCleanExit("worked for 1s")
	r.checkMidRun()
}

func TestARunIsChangedUnderWay(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	c.worker("one", "--threads", "1")
	c.worker("two", "--threads", "1")
	c.submit("19", "--method", "prefix", "--tasks", "1000000", "--priority", "1")
	r := c.submit("12", "--tasks", "20")
	r.awaitStalled("waiting behind run 1")
	c.nqueens("set", r.arg, "--priority", "2", "--name", "urgent")
	r.finish()
	c.nqueens("set", "urgent", "--redundancy", "1")
	if r.finish(); r.status().TasksConfirmed != r.Tasks() || r.status().Priority != 2 {
		t.Errorf("the run is %+v", r.status())
	}
}

func TestASilentRunIsOverdueWhateverTheCause(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.fakeClock()
	c.scheduler()
	// Its heartbeat is so slow that it is neither lost nor stuck.
	worker, r := c.worker("sleeper", "--heartbeat", longHeartbeat), c.submitUsual()
	r.freezeBusy(worker)
	testserver.Eventually(t, "its subtotals are judged", func() bool { return r.status().TasksDone == int64(len(r.storedTasks())) })
	if status := r.status(); status.Overdue {
		t.Errorf("overdue at once: %s", status.Stalled)
	}
	must(t, c.stepClock(1))
	r.awaitStalled("3 tasks under way, for far longer than usual")
	if !r.status().Overdue {
		t.Error("it is not overdue")
	}
	worker.thaw()
	r.finish()
}
