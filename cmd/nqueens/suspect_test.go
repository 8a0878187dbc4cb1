package main

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
)

func TestAHostThatSpoilsSomeAnswersHasThemAllCountedElsewhere(t *testing.T) {
	const problem = "14 --block a1 --tasks 200"
	want := newLaptop(t).ok("count " + problem)
	c, answers := newServers(t), 0
	c.serve("scheduler")
	c.serveWorker(tampered("flaky", func(task int64, subtotal *big.Int) (*big.Int, error) {
		if answers++; answers%3 == 0 {
			return inflate(task, subtotal)
		}
		return subtotal, nil
	}))
	c.serve("worker --host a --threads 1")
	c.serve("worker --host b --threads 1")
	c.awaitWorkers(3)
	c.prints("submit "+problem+" --redundancy 0.2 --wait", strings.TrimSpace(want))
	if len(c.status("1").Disputes) == 0 {
		t.Error("the faulty host lost no dispute")
	}
}

func TestLosingADisputeInOneRunTakesBackTheTotalOfAnother(t *testing.T) {
	c := newLaptop(t)
	c.says("count 11 --block b2 --host faulty", 0)
	want := c.status("1").Count
	c.prints("count "+cornerQueen+" --host A", "500")
	c.says("import "+badExport(t), exitFailure, "conflict")
	c.says("import "+goodExport(t, "C"), 0, "The count is 500")

	c.wantNoTotal("1")
	status := c.status("1")
	if len(status.Suspects) != 1 || status.Suspects[0].Host != "faulty" || status.RecountsDue != status.Tasks {
		t.Errorf("%+v", status)
	}
	c.says("status 1", 0, `host "faulty" is suspect`, "of CPU time")
	c.says("workers trust faulty", exitFailure, "stays suspect")
	c.prints("resume 1 --host A", want)
	if status := c.status("1"); status.TasksConfirmed != status.Tasks {
		t.Errorf("%d of %d tasks are confirmed", status.TasksConfirmed, status.Tasks)
	}
	c.says("workers trust faulty", 0, "no longer suspect")
}

func TestASampleThatIsWrongHasAllOfItsHostsSubtotalsCountedAgain(t *testing.T) {
	c := newLaptop(t)
	c.says("import "+machine{host: "faulty", wrongBy: func(int64) int64 { return 8 }}.export(t, cornerPlan(8, false)), 0)
	c.says("verify 1 --sample 1 --host faulty", exitFailure, "1 of 1 recount disagreed", "the count is 500")
}

func TestRedundancyReachesEveryImportedHost(t *testing.T) {
	plan := cornerPlan(100, false)
	files := machine{host: "faulty", shard: model.Shard{Index: 2, Count: 10}, wrongBy: func(int64) int64 { return 8 }}.export(t, plan)

	c := newServers(t)
	c.prints("submit 12 --queens a1 --tasks 100 --redundancy 0.02", "1")
	c.prints("import "+files, "1")
	c.prints("resume 1 --local --host faulty", "500")

	c = newLaptop(t)
	c.prints("import --redundancy 0.001 "+files, "1")
	c.says("resume 1 --host sound", exitFailure, "a third host must decide")
	c.says("workers distrust faulty", 0)
	c.prints("resume 1 --host sound", "500")
}

func TestAnOutvotedAnswerIsCountedAgainWhenItsRivalIsDistrusted(t *testing.T) {
	c := newLaptop(t)
	c.says("import "+badExport(t), 0)
	c.says("import "+goodExport(t, "B"), exitFailure, "conflict")
	c.says("import "+goodExport(t, "C"), 0, "The count is 500")
	c.says("workers distrust B", 0, "of CPU time")
	c.says("workers distrust C", 0)
	c.wantNoTotal("1")
	c.prints("resume 1 --host faulty", "500")
}

func TestADistrustMadeByMistakeIsUndoneWithoutCounting(t *testing.T) {
	c := newLaptop(t)
	c.prints("count "+cornerQueen+" --host A", "500")
	before := c.ok("export 1")
	c.says("workers distrust A", 0)
	c.wantNoTotal("1")
	c.says("workers trust A --restore", 0, "restored")
	if after := c.ok("export 1"); after != before || c.status("1").Count != "500" {
		t.Errorf("the export was\n%s\nand is now\n%s", before, after)
	}
}

func TestAHostCannotWinByRepeatingItself(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.serveWorker(tampered("faulty", func(task int64, subtotal *big.Int) (*big.Int, error) {
		return subtotal.Add(subtotal, big.NewInt(oneTooHighInTaskZero(task))), nil
	}))
	c.prints("submit "+cornerQueen+" --wait", "501")

	// Two kernels on each side, and no third host.
	c.says("verify 1 --all --host A", exitFailure, "disagreed")
	c.says("wait 1", exitFailure, "task 0 keep disagreeing", "another host")
	c.wantNoTotal("1")
	c.says("import "+goodExport(t, "C"), 0, "Imported 8 new subtotals")
	c.prints("wait 1", "500")
}

func TestVerifyFailsWhileADisputeIsOpen(t *testing.T) {
	c := newServers(t)
	c.says("import "+goodExport(t, "A"), 0)
	c.says("import "+badExport(t), exitFailure, "conflict")
	if stdout := c.says("verify 1 --all --host A", exitFailure, "disagreed"); stdout == "" {
		t.Error("the dispute is not shown")
	}
}

func TestAVerifierThatIsOutvotedIsToldSo(t *testing.T) {
	c := newLaptop(t)
	for _, host := range []string{"A", "B"} {
		c.says("import "+machine{host: host, wrongBy: oneTooHighInTaskZero}.export(t, cornerPlan(8, false)), 0)
	}
	c.says("verify 1 --all --host C", exitFailure, "this machine (C) was outvoted")
}

func TestARunEndsOrSaysWhatItNeedsAfterADistrust(t *testing.T) {
	c := newServers(t)
	c.serve("scheduler")
	c.says("import "+badExport(t), 0)
	c.says("import "+goodExport(t, "A"), exitFailure, "conflict")
	c.says("workers distrust A", 0)
	c.awaitStatus("1", "it asks for a worker", func(s report.Status) bool { return s.Stalled != "" && s.Count == "" && s.TasksDone < s.Tasks })
	c.serve("worker --host C --threads 1")
	c.serve("worker --host D --threads 1")
	c.awaitStatus("1", "it has its total", func(s report.Status) bool { return s.Count == "500" })
	if !slices.ContainsFunc(c.status("1").Disputes, func(d report.Dispute) bool { return d.Task == 0 && d.Settled }) {
		t.Error("the dispute is not listed")
	}
}

func TestWhatAFileSaysOfItsOwnHostDoesNotMeetRedundancy(t *testing.T) {
	c := newLaptop(t)
	c.says("import --redundancy 1 "+machine{host: "faulty", wrongBy: oneTooHighInTaskZero, checksItself: true}.export(t, cornerPlan(8, false)), 0, "no total yet")
	c.says("resume 1 --host C", exitFailure, "task 0 keep disagreeing")
	c.wantNoTotal("1")
}

func TestTwoKernelsDoNotOutvoteAHostThatHasLeft(t *testing.T) {
	c := newLaptop(t)
	c.says("import "+goodExport(t, "right"), 0)
	c.says("import "+machine{host: "faulty", wrongBy: oneTooHighInTaskZero, checksItself: true}.export(t, cornerPlan(8, false)), exitFailure, "conflict")
	c.wantNoTotal("1")
	c.says("runs", 0, "a dispute is open", "third host")
	c.prints("resume 1 --host C", "500")
}

func TestImportSaysWhenAHostIsDistrusted(t *testing.T) {
	c := newLaptop(t)
	c.says("count 8 --host A", 0)
	c.says("workers distrust A", 0)
	c.says("import "+goodExport(t, "A"), 0, "Host A is distrusted")
	c.wantNoTotal("2")
}
