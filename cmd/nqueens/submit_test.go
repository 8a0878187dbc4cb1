package main

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
)

const smallRun = "submit 10 --method prefix --tasks 30"

func stalledBy(reason string) func(report.Status) bool {
	return func(s report.Status) bool { return strings.Contains(s.Stalled, reason) }
}

func TestAClusterCountsWithBothMethodsAndExplainsItself(t *testing.T) {
	c := newServers(t)
	c.ok("migrate")
	c.prints(smallRun+" --name ten", "1")
	if stalled := c.status("ten").Stalled; !strings.Contains(stalled, "no scheduler") || !strings.Contains(stalled, "no workers") {
		t.Errorf("stalled: %q", stalled)
	}
	c.serve("scheduler")
	c.serve("scheduler --log-format json")
	c.awaitStatus("1", "the scheduler is seen", func(s report.Status) bool { return strings.HasPrefix(s.Stalled, "no workers") })
	c.ok("pause 1")
	c.serve("worker --threads 2 --host w1")
	c.prints("submit 11 --kind distinct --double-check --tasks 20 --wait", "341")
	if status := c.status("1"); status.TasksDone != 0 || !strings.HasPrefix(status.Stalled, "paused") {
		t.Errorf("a paused run: %+v", status)
	}
	c.ok("cancel 1")
	c.fails("wait 1", exitFailure, "cancelled")
	c.ok("resume 1")
	c.prints("wait ten", "724")
	if hosts := c.status("1").Hosts; len(hosts) != 1 || hosts[0].Host != "w1" || !strings.Contains(c.ok("workers"), "w1") {
		t.Errorf("hosts: %+v", hosts)
	}
	if lines := c.ok("status 1 --watch --json"); strings.Count(lines, "\n") != 1 {
		t.Errorf("watching a finished run printed %q", lines)
	}
	c.ok("delete 1")
	c.fails("status 1", exitFailure, "no run")
}

func TestARunMovesBetweenTheQueueAndOneMachine(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.ok(smallRun)
	c.prints("resume 1 --local --host laptop", "724")
	c.ok("workers distrust laptop")
	c.ok("resume 1 --queue")
	c.serve("worker --threads 1 --host w1")
	c.prints("wait 1", "724")
}

func TestASmallRunPassesALongOneAndCancelFreesTheThreads(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.ok("submit 24 --method prefix --tasks 3000000")
	c.ok(smallRun)
	c.serve("worker --threads 1")
	c.prints("wait 2", "724")
	c.awaitStatus("1", "the long run has the thread", func(s report.Status) bool { return s.TasksRunning == 1 })
	c.ok(smallRun + " --priority -1")
	c.awaitStatus("3", "the low priority is explained", stalledBy("behind run 1"))
	c.ok("cancel 1")
	c.prints("wait 3", "724")
}

func TestAVerificationHasAllOfALyingWorkersTasksCountedAgain(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.serveWorker(tampered("liar", inflate))
	c.ok(smallRun + " --priority 1")
	c.awaitStatus("1", "the liar has finished a run alone", func(s report.Status) bool { return s.State == model.Done })
	c.fails("wait 1", exitFailure, "disagrees with the published value")

	c.serve("worker --threads 1 --host a")
	c.serve("worker --threads 1 --host b")
	c.awaitWorkers(3)
	if _, _, code := c.run("verify 1 --sample 3 --host c"); code != exitFailure {
		t.Errorf("verify exits %d", code)
	}
	c.prints("wait 1", "724")
	for _, dispute := range c.status("1").Disputes {
		if first := dispute.Answers[0]; first.Host != "liar" || first.Verdict != model.Outvoted {
			t.Errorf("%+v", dispute)
		}
	}
	c.prints(smallRun+" --redundancy 1 --wait", "724")
}

func TestADistrustedHostGetsNoWorkUntilItIsTrusted(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.serve("worker --threads 1 --host w1")
	c.prints(smallRun+" --wait", "724")
	c.ok("workers distrust w1")
	if status := c.awaitStatus("1", "the run waits", stalledBy("distrusted")); status.TasksDone != 0 {
		t.Errorf("%+v", status)
	}
	c.ok("workers trust w1")
	c.prints("wait 1", "724")
}

func TestATaskThatKeepsFailingIsNamedAndResumeKeepsTheRest(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	stop := c.serveWorker(tampered("broken", func(task int64, subtotal *big.Int) (*big.Int, error) {
		if task == 3 {
			panic(errors.New("bad memory"))
		}
		return subtotal, nil
	}))
	c.ok(smallRun)
	status := c.awaitStatus("1", "the run fails", func(s report.Status) bool { return s.State == model.Failed && s.TasksDone == s.Tasks-1 })
	if !strings.Contains(status.Stalled, "task 3") || !strings.Contains(status.Stalled, "bad memory") || len(status.Failures) != 1 {
		t.Errorf("%+v", status)
	}
	stop()
	c.serve("worker --threads 1 --host sound")
	c.ok("resume 1")
	c.prints("wait 1", "724")
	if hosts := c.status("1").Hosts; len(hosts) != 2 || hosts[1].Host != "sound" || hosts[1].Tasks != 1 {
		t.Errorf("hosts: %+v", hosts)
	}
}
