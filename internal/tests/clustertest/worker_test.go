//go:build unix

package clustertest

import (
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestWorkerKilled(t *testing.T) {
	long(t)
	t.Parallel()
	c := newCluster(t)
	scheduler, victim := c.scheduler(defaultHeartbeat...), c.worker("victim", defaultHeartbeat...)
	r := c.submitUsual()
	held := r.freezeBusy(victim)
	victim.kill()

	scheduler.awaitLog("after a lost worker")
	held = slices.DeleteFunc(held, func(task int64) bool { return r.storedBy(victim, []int64{task}) > 0 })
	testserver.Eventually(t, "the lost tasks are on the queue", func() bool {
		return c.keys.LLen(t.Context(), urgentPending).Val() >= int64(len(held))
	})
	heir := c.worker("heir", "--threads", "1")
	r.finish()
	// Each of the victim's threads may also have had a message that it had not claimed yet.
	first := column[int64](c, "SELECT task FROM answers WHERE host = $1 ORDER BY recorded_at, task LIMIT $2", heir.name, len(held)+usualThreads)
	if slices.ContainsFunc(held, func(task int64) bool { return !slices.Contains(first, task) }) {
		t.Errorf("the next worker began with tasks %v, not with the lost tasks %v", first, held)
	}
}

func TestWorkerTerminated(t *testing.T) {
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	// It would never be missed, so only handing back can free its tasks.
	leaver := c.worker("leaver", "--heartbeat", longHeartbeat)
	// These tasks take many minutes.
	long := c.submit("20", "--method", "prefix", "--tasks", "3")
	testserver.Eventually(t, "it has a long task", func() bool { return len(long.heldBy(leaver)) > 0 })
	c.nqueens("pause", long.arg)
	checkLeaves(t, leaver)
	if left := column[int64](c, "SELECT task FROM jobs WHERE state = 'running' OR failures > 0"); len(left) > 0 {
		t.Errorf("tasks %v were not handed back, or count as failures", left)
	}

	leaver = c.worker("leaver", "--heartbeat", longHeartbeat)
	r := c.submitUsual()
	r.freezeBusy(leaver)
	checkLeaves(t, leaver)
	r.checkMidRun()
	c.worker("heir")
	r.finish()
}

func checkLeaves(t *testing.T, p *process) {
	t.Helper()
	if p.terminate(); p.exitCode != 0 {
		t.Errorf("%s exited with code %d", p.name, p.exitCode)
	}
}

func TestTerminatedWhileServersAreFrozen(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newClusterOnOwnPostgres(t)
	scheduler, leaver := c.scheduler(), c.worker("leaver")
	r := c.submitUsual()
	r.freezeBusy(leaver)
	c.redis.Freeze()
	c.postgres.Freeze()
	leaver.thaw()
	leaver.awaitLog("trouble with")
	// They must not wait for the servers, which stay frozen until both have gone.
	leaver.terminate()
	scheduler.terminate()
	c.redis.Thaw()
	c.postgres.Thaw()
	r.checkMidRun()
	c.scheduler()
	c.worker("heir")
	r.finish()
}

func TestWorkerFrozenUntilItsTasksWereRedone(t *testing.T) {
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	sleeper := c.worker("sleeper")
	// When the sleeper wakes, the first run is done and the second is still open.
	for _, open := range []bool{false, true} {
		r := c.submitUsual()
		held := r.freezeBusy(sleeper)
		if open {
			// A recount that is in the scheduler's name keeps the run from finishing.
			testserver.Eventually(t, "a subtotal is accepted", func() bool { return r.status().TasksDone > 0 })
			c.exec(`INSERT INTO jobs (run_id, task, round, reason, avoid, state, process)
				SELECT run_id, task, 1, 'recount', '[]', 'running', (SELECT id FROM processes WHERE role = 'scheduler') FROM answers WHERE run_id = $1 LIMIT 1`, r.ID)
		}
		heir := c.worker("heir")
		testserver.Eventually(t, "its tasks were redone", func() bool { return r.storedBy(heir, held)+r.storedBy(sleeper, held) >= len(held) })
		if r.storedBy(heir, held) == 0 {
			t.Fatalf("none of tasks %v was redone", held)
		}
		if !open {
			r.finish()
		}
		heir.terminate()
		sleeper.thaw()
		if open {
			testserver.Eventually(t, "its late subtotals agree", func() bool {
				return slices.Contains(column[string](c, "SELECT host FROM answers WHERE run_id = $1 AND verdict = 'agrees'", r.ID), sleeper.name)
			})
			c.exec("UPDATE jobs SET state = 'waiting', process = '' WHERE reason = 'recount'")
		}
		r.finish()
	}
}

// The reply to a claim can be lost, and a database restored from a backup has claims that are long over.
func TestClaimThatItsWorkerDoesNotKnowOf(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.worker("unaware")
	r := c.submit("12", "--method", "prefix", "--tasks", "10")
	processes, err := c.store.Processes(t.Context())
	must(t, err)
	_, err = coordinator.Dispatch(t.Context(), c.store, r.RunKey, 1)
	must(t, err)
	if _, claimed, err := c.store.Claim(t.Context(), r.Run, 0, 0, processes[0]); !claimed {
		t.Fatalf("could not claim a task: %v", err)
	}
	c.scheduler()
	r.finish()
}

func TestUnknownPlanVersion(t *testing.T) {
	takeTurn(t)
	c := newCluster(t)
	const setVersion = "UPDATE runs SET spec = jsonb_set(spec::jsonb, '{plan_version}', $2::text::jsonb)::text WHERE id = $1"
	future := c.submit("12", "--method", "prefix", "--priority", "9")
	c.exec(setVersion, future.ID, "99")
	message := future.message(0)
	message.PlanVersion = 99
	must(t, c.queue.Send(t.Context(), message))

	scheduler, old := c.scheduler(), c.worker("old")
	c.submit("11", "--method", "prefix").finish()
	old.awaitLog("plan_version=99")
	old.awaitLog("upgrade this worker")
	scheduler.awaitLog("unknown plan version 99")
	future.awaitStalled("no worker knows plan version 99")
	if status := future.status(); status.State != model.Running || len(future.stored()) > 0 || len(status.Failures) > 0 {
		t.Errorf("the run was not left alone: %+v", status)
	}
	if left := c.keys.LLen(t.Context(), "asynq:{nqueens-v99-urgent}:pending").Val(); left != 1 {
		t.Errorf("%d of its messages are left, want 1", left)
	}
	old.checkQuiet()
	scheduler.checkQuiet()

	c.exec(setVersion, future.ID, "1")
	future.finish()
}

// BenchmarkPromisesToOperators gives the times that the manual promises: 30 s to send a killed worker's tasks again,
// and 5 s for a service to exit while the servers are frozen.
func BenchmarkPromisesToOperators(b *testing.B) {
	const resendLimit, exitLimit = 30 * time.Second, 5 * time.Second
	var resend, exit time.Duration
	for b.Loop() {
		c := newClusterOnOwnPostgres(b)
		scheduler, victim := c.scheduler(defaultHeartbeat...), c.worker("victim", defaultHeartbeat...)
		r := c.submitUsual()
		r.freezeBusy(victim)
		victim.kill()
		killed := time.Now()
		scheduler.awaitLog("after a lost worker")
		resend = max(resend, time.Since(killed))

		leaver := c.worker("leaver")
		c.redis.Freeze()
		c.postgres.Freeze()
		leaver.awaitLog("trouble with")
		exit = max(exit, leaver.terminate(), scheduler.terminate())
		c.redis.Thaw()
		c.postgres.Thaw()
	}
	b.ReportMetric(resend.Seconds(), "s-to-resend")
	b.ReportMetric(exit.Seconds(), "s-to-exit")
	if resend > resendLimit || exit > exitLimit {
		b.Error("a promise is not kept")
	}
}
