//go:build unix

package clustertest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestReadOnlyForAWhile(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	scheduler, worker, r := c.scheduler(), c.worker("steady"), c.submitBeyondWindow()
	r.freezeBusy(worker)
	must(t, c.makeReadOnly())
	worker.thaw()
	scheduler.awaitLog("read-only")
	worker.awaitLog("read-only")
	testserver.Eventually(t, "status names the cause", func() bool { return strings.Contains(c.nqueens("status", r.arg), "the database is read-only") })
	must(t, c.makeWritable())
	c.openDatabase()
	r.finish()
}

func TestPrimaryRestartedBesideAStandby(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newClusterOnOwnPostgres(t)
	standby := c.postgres.Standby()
	both := withHost(t, c.database, hostOf(t, c.database)+","+hostOf(t, standby.URL))
	scheduler, worker, r := c.scheduler("--db", both), c.worker("steady", "--db", both), c.submitBeyondWindow()
	r.freezeBusy(worker)
	c.postgres.Kill()
	worker.thaw()
	scheduler.awaitLog("trouble with the database")
	worker.awaitLog("holding on")
	c.restartPostgres()
	r.finish()

	// A referee reads the standby.
	testserver.Eventually(t, "the standby has the total", func() bool { return strings.Contains(c.nqueens("runs", "--db", standby.URL), r.published()) })
	for _, command := range []string{"status", "wait", "export"} {
		if got, want := c.nqueens(command, r.arg, "--db", standby.URL), c.nqueens(command, r.arg); got != want {
			t.Errorf("%s differs on the standby:\n%.500s", command, got)
		}
	}
}

// freezeBackends freezes a program's Postgres processes between transactions, until the test ends.
func (c *cluster) freezeBackends(application string) {
	const idle = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1 AND state = 'idle' AND wait_event = 'ClientRead'"
	frozen := 0
	testserver.Eventually(c.t, "a backend is frozen", func() bool {
		for _, pid := range column[int](c, idle, application) {
			must(c.t, syscall.Kill(pid, syscall.SIGSTOP))
			thaw := func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
			if c.t.Cleanup(thaw); len(column[int](c, idle+" AND pid = $2", application, pid)) == 0 {
				thaw()
			} else {
				frozen++
			}
		}
		return frozen > 0
	})
}

func TestBackendsFrozenForGood(t *testing.T) {
	long(t)
	t.Parallel()
	c := newClusterOnOwnPostgres(t)
	scheduler := c.scheduler()
	c.freezeBackends("scheduler")
	c.worker("steady")
	r := c.submit("12", "--tasks", "20")
	local := c.start("local", "count", "15", "--method", "prefix", "--threads", "1", "--tasks", "500")
	testserver.Eventually(t, "the local count is under way", func() bool { return len(column[int](c, "SELECT pid FROM processes WHERE role = 'local'")) > 0 })
	c.freezeBackends("local")
	r.finish()
	scheduler.awaitLog("no answer in time")
	if local.awaitExit(); local.exitCode != 0 || !strings.Contains(local.log(), "2279184") {
		t.Errorf("the local count exited with %d", local.exitCode)
	}
}

func TestALockedRunIsNamedAndHoldsUpNoOther(t *testing.T) {
	long(t)
	t.Parallel()
	c := newCluster(t)
	locked := c.submit("11", "--priority", "1")
	tx, err := c.sql.BeginTx(t.Context(), nil)
	must(t, err)
	var pid int
	must(t, tx.QueryRow("SELECT pg_backend_pid() FROM runs FOR NO KEY UPDATE").Scan(&pid))
	c.scheduler()
	c.worker("steady")
	locked.awaitStalled(fmt.Sprintf("its process %d keeps run 1 locked", pid))
	c.submit("12").finish()
	must(t, tx.Rollback())
	locked.finish()
}

func TestALeaderThatMakesNoProgressGivesWay(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newCluster(t)
	// Its heartbeats get through, but it may not touch a job.
	role := fmt.Sprintf("lame%d", time.Now().UnixNano())
	c.exec(fmt.Sprintf("CREATE ROLE %s; GRANT ALL ON ALL TABLES IN SCHEMA public TO %[1]s; REVOKE ALL ON jobs FROM %[1]s", role))
	lame := c.scheduler("--db", c.database+"&role="+role)
	lame.awaitLog("leading=true")
	c.worker("steady")
	r := c.submit("12")
	r.awaitStalled("permission denied")
	c.scheduler()
	r.finish()
	lame.awaitLog("leading=false")
}

func TestClockStepped(t *testing.T) {
	long(t)
	for _, hours := range []int{-1, +1} {
		t.Run(fmt.Sprint(hours), func(t *testing.T) {
			takeTurn(t)
			c := newCluster(t)
			c.fakeClock()
			leader, victim := c.scheduler(), c.worker("victim")
			c.scheduler()
			r := c.submit("16", "--method", "prefix", "--tasks", "2000")
			c.nqueens("resume", r.arg)
			r.freezeBusy(victim)
			victim.kill()
			leader.kill()
			must(t, c.stepClock(hours))
			before := r.status().TasksDone
			c.worker("heir", "--threads", "1")
			testserver.Eventually(t, "the dead worker's tasks are done, and the time left is sane", func() bool {
				status := r.status()
				return status.TasksDone > before+50 && len(r.heldBy(victim)) == 0 && status.SecondsLeft > 0 && status.SecondsLeft < 1800 && status.Stalled == ""
			})
			now, err := c.store.Now(t.Context())
			must(t, err)
			history, err := c.store.History(t.Context(), r.ID)
			must(t, err)
			if shift := time.Until(now).Round(time.Hour); shift != time.Duration(hours)*time.Hour || history[len(history)-1].At.After(now.Add(model.ClockSlack)) {
				t.Errorf("the clock is off by %v, and the history ends at %v", shift, history[len(history)-1].At)
			}
		})
	}
}

func TestBehindPgBouncer(t *testing.T) {
	long(t)
	for mode, option := range map[string]string{"transaction": poolerOption, "session": "&target_session_attrs=read-write"} {
		t.Run(mode, func(t *testing.T) {
			takeTurn(t)
			c := withoutSchema(t, testserver.Database(t))
			pooler := c.pooler(mode)
			pooler.start().awaitLog("process up")
			through := pooler.url + option
			c.scheduler("--db", through)
			c.openDatabase()
			c.worker("steady", "--db", through)
			address := testserver.Address(t)
			c.start("dashboard", "dashboard", "--db", through, "--listen", address).awaitLog("The dashboard is at")
			r := c.submit("13", "--tasks", "100", "--db", through)
			r.finish()
			response, err := http.Get("http://" + address + "/api/runs/1")
			must(t, err)
			defer response.Body.Close()
			if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), `"count": "`+r.published()) {
				t.Errorf("the dashboard says %s", body)
			}
			// From 1.24 on, PgBouncer needs no option.
			if said, err := c.command("count", "12", "--db", pooler.url).CombinedOutput(); err != nil && !strings.Contains(string(said), poolerOption[1:]) {
				t.Errorf("without the option: %s", said)
			}
		})
	}
}

func TestWorkersLeaveConnectionsToTheRest(t *testing.T) {
	long(t)
	takeTurn(t)
	c := newClusterOnOwnPostgres(t, "-c", "max_connections=21")
	var refused *process
	for i := 0; refused == nil && i < 21; i++ {
		p := c.start(fmt.Sprint("crowd", i), "worker", "--threads", "1")
		testserver.Eventually(t, "it starts or is refused", func() bool { return !p.alive() || strings.Contains(p.log(), "worker started") })
		if !p.alive() {
			refused = p
		}
	}
	if refused == nil || !strings.Contains(refused.log(), "gateway, or raise max_connections") {
		t.Fatal("no worker was refused with advice")
	}
	c.scheduler()
	c.submit("12", "--tasks", "50").finish()
}

func TestLinksThatDropEverything(t *testing.T) {
	long(t)
	t.Parallel()
	c := newCluster(t)
	postgres, redis := newLink(t, c.database), newLink(t, c.redis.URL)
	flags := []string{"--db", postgres.url, "--redis", redis.url}
	scheduler, worker, r := c.scheduler(flags...), c.worker("steady", flags...), c.submitBeyondWindow()
	r.freezeBusy(worker)
	postgres.cut()
	redis.cut()
	worker.thaw()
	if said, err := c.command("status", r.arg, "--db", postgres.url).CombinedOutput(); err == nil || !strings.Contains(string(said), "Postgres at") {
		t.Errorf("status says %s", said)
	}
	postgres.mend()
	redis.mend()
	r.finish()
	scheduler.checkQuiet()
}
