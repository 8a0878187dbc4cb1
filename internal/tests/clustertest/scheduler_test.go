//go:build unix

package clustertest

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// submitBeyondWindow submits more tasks than the queue takes at once, so the run needs a scheduler to the end.
func (c *cluster) submitBeyondWindow() *run {
	return c.submit("15", "--method", "prefix", "--tasks", "1000")
}

func TestSchedulerKilled(t *testing.T) {
	takeTurn(t)
	c := newCluster(t)
	scheduler := c.scheduler()
	c.worker("steady", "--threads", "1")
	r := c.submitBeyondWindow()
	r.awaitUnderWay()
	scheduler.kill()
	r.awaitStalled("no scheduler")
	r.checkMidRun()
	c.scheduler()
	r.finish()
}

func TestEverythingKilled(t *testing.T) {
	takeTurn(t)
	c := newClusterOnOwnPostgres(t)
	scheduler, worker := c.scheduler(), c.worker("before")
	r := c.submitUsual()
	r.freezeBusy(worker)
	scheduler.freeze()
	c.postgres.Kill()
	c.redis.Kill()
	scheduler.kill()
	worker.kill()

	c.restartPostgres()
	c.redis.Restart()
	r.checkMidRun()
	c.worker("after")
	c.scheduler()
	r.finish()
}

func TestTwoSchedulersStartOnAnEmptyDatabase(t *testing.T) {
	takeTurn(t)
	c := newCluster(t)
	c.exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
	first, second := c.start("first", "scheduler"), c.start("second", "scheduler")
	first.awaitLog("scheduler started")
	second.awaitLog("scheduler started")
	c.worker("steady", "--threads", "1")
	r := c.submitBeyondWindow()
	r.awaitUnderWay()
	leader := first
	if column[int](c, "SELECT pid FROM processes WHERE role = 'scheduler' ORDER BY started_at, id")[0] == second.pid {
		leader = second
	}
	leader.kill()
	r.checkMidRun()
	r.finish()
}

// While each takes the other for dead, both act.
func TestTwoSchedulersBothLeading(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.exec(`CREATE FUNCTION expire() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.expires_at = NEW.seen_at; RETURN NEW; END';
		CREATE TRIGGER expire BEFORE INSERT OR UPDATE ON processes FOR EACH ROW WHEN (NEW.role = 'scheduler') EXECUTE FUNCTION expire()`)
	for range 2 {
		c.scheduler().awaitLog("leading=true")
	}
	c.worker("one", "--threads", "1")
	c.worker("two", "--threads", "1")
	runs := []*run{c.submitBeyondWindow(), c.submit("12", "--kind", "distinct", "--double-check", "--tasks", "200", "--redundancy", "0.5")}
	for _, r := range runs {
		r.finish()
	}
}

func TestSchedulerFrozenAndThawed(t *testing.T) {
	long(t)
	t.Parallel() // if it is frozen with the run locked, the lock takes a while to lapse
	c := newCluster(t)
	sleeper, standby := c.scheduler(), c.scheduler()
	worker := c.worker("steady", "--threads", "1")
	r := c.submitBeyondWindow()
	r.awaitUnderWay()
	worker.freeze()
	sleeper.freeze()
	standby.awaitLog("leading=true")
	r.checkMidRun()
	worker.thaw()
	r.finish()
	sleeper.thaw()
	standby.awaitLog("leading=false")
	r.finish()
	c.submit("10").finish()
}

func TestSchedulerCutOffFromRedisGivesWay(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	must(t, c.keys.Do(t.Context(), "ACL", "SETUSER", "leader", "on", "nopass", "~*", "+@all").Err())
	c.scheduler("--redis", "redis://leader:unused@"+c.keys.Options().Addr).awaitLog("leading=true")
	c.scheduler()
	worker := c.worker("steady", "--threads", "1")
	r := c.submitBeyondWindow()
	r.awaitUnderWay()
	worker.freeze()
	must(t, c.keys.Do(t.Context(), "ACL", "DELUSER", "leader").Err())
	r.checkMidRun()
	worker.thaw()
	r.finish()
}

func TestHigherPriorityGoesFirst(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	worker := c.worker("only")
	low := c.submitUsual()
	low.freezeBusy(worker)
	high := c.submit("14", "--method", "prefix", "--tasks", "40", "--priority", "1")
	testserver.Eventually(t, "the urgent run is on the queue", func() bool {
		return strings.Contains(strings.Join(c.pending(), " "), high.UID)
	})
	worker.thaw()
	high.finish()
	low.finish()
	// The tasks that it had in hand, those sent again because it was frozen, and those begun beside the last urgent ones.
	const unavoidable = 15
	jumped := column[int64](c, `SELECT task FROM answers WHERE run_id = $1
		AND recorded_at > (SELECT created_at FROM runs WHERE id = $2)
		AND recorded_at < (SELECT max(recorded_at) FROM answers WHERE run_id = $2)`, low.ID, high.ID)
	if len(jumped) > unavoidable {
		t.Errorf("%d tasks of the lower run went before the higher run was counted", len(jumped))
	}
}

func TestSmallRunIsNotStuckBehindALongOne(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	c.scheduler()
	c.worker("only", "--threads", "1")
	// Hours of work, in short tasks.
	long := c.submit("20", "--method", "prefix", "--tasks", "1000000")
	long.awaitUnderWay()
	c.submit("13", "--method", "prefix", "--tasks", "100").finish()
	done := long.status().TasksDone
	testserver.Eventually(t, "the long run goes on", func() bool { return long.status().TasksDone > done })
	if state := long.status().State; state != model.Running {
		t.Errorf("the long run is %s", state)
	}
	if jobs := column[int](c, "SELECT count(*) FROM jobs")[0]; jobs > 1000 {
		t.Errorf("%d of its tasks are out at once", jobs)
	}
}
