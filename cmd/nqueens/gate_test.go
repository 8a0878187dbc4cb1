package main

import (
	"io"
	"math/big"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
)

// leaveDissent leaves run 1 as a verify would that was killed once it had found task 0 to differ.
func leaveDissent(t *testing.T, location string) {
	db := teststore.Open(t, location)
	run := must.Get(db.Run(t.Context(), model.RunKey{ID: 1}))
	must.Do(db.Record(t.Context(), run, model.Answer{Origin: model.FromVerify, Round: -2, Subtotal: big.NewInt(800), Host: "other"}))
}

func TestADissentThatIsNotJudgedYetTakesBackTheTotalEverywhere(t *testing.T) {
	c := newLaptop(t)
	c.prints("count 13 --block a1 --tasks 4", "70952")
	site := c.dashboard()
	leaveDissent(t, c.db)

	for _, path := range []string{"/", "/runs/1", "/api/runs", "/api/runs/1", "/runs/1/export"} {
		response, err := http.Get(site + path)
		must.Do(err)
		body := string(must.Get(io.ReadAll(response.Body)))
		response.Body.Close()
		if response.StatusCode != http.StatusOK || strings.Contains(body, `"70952"`) || strings.Contains(body, "<span>952</span>") || strings.Contains(body, `"task":0,"count"`) {
			t.Errorf("%s: %s:\n%s", path, response.Status, body)
		}
		if strings.HasSuffix(path, "export") && !strings.Contains(body, `{"count":"800","host":"other"`) {
			t.Errorf("the export lacks the dissent:\n%s", body)
		}
	}
	if runs := decodeOutput[[]report.Run](c, "runs --json"); len(runs) != 1 || runs[0].Count != "" || runs[0].State == model.Done {
		t.Errorf("%+v", runs)
	}
	c.wantNoTotal("1")
	c.prints("resume 1 --host third", "70952")
	if disputes := c.status("1").Disputes; len(disputes) != 1 {
		t.Errorf("%+v", disputes)
	}
}

func TestAShardWithADissentCountsThatTaskAgain(t *testing.T) {
	c := newLaptop(t)
	c.ok("count " + cornerQueen + " --shard 1/1")
	leaveDissent(t, must.Get(filepath.Glob(c.db + ".shards/*.db"))[0])
	file := saved(t, c.ok("count "+cornerQueen+" --shard 1/1 --host third"))
	if audit := decodeOutput[auditReport](c, "audit --json "+file); audit.Count != "500" || audit.DisputesSettled != 1 {
		t.Errorf("%+v", audit)
	}
}

func TestTwoTotalsOfOneProblemAreAnError(t *testing.T) {
	for _, problem := range []string{cornerQueen, "12 --queens a1 --tasks 3", "12 --queens A1 --method prefix --double-check"} {
		c := newLaptop(t)
		c.says("import "+badExport(t), 0)
		if stdout := c.says("count "+problem, exitFailure, "run 2 counted 500, but run 1 counted 501"); stdout != "" {
			t.Errorf("count %s printed %q", problem, stdout)
		}
		for _, run := range []string{"1", "2"} {
			c.wantNoTotal(run)
			c.says("wait "+run, exitFailure, "conflict")
		}
		c.says("verify 1 --all --host faulty", exitFailure, "the count is 500")
		c.prints("wait 2", "500")
	}
}

func TestCountResumesTheRunThatMatchesItsFlags(t *testing.T) {
	c, half := newLaptop(t), model.Shard{Index: 1, Count: 2}
	c.prints("import "+machine{host: "A", shard: half}.export(t, cornerPlan(8, false)), "1")
	c.says("import "+machine{host: "A", shard: half}.export(t, cornerPlan(20, false)), 0, "Starting run 2, a second run of this problem")
	if status := decodeOutput[report.Status](c, "count --json "+cornerQueen); status.ID != 1 || status.Count != "500" {
		t.Errorf("%+v", status)
	}
}

func TestWaitFollowsItsOwnRunThroughARestore(t *testing.T) {
	c := newServers(t)
	c.prints("submit 20", "1")
	c.prints("count 8", "92")
	var stdout strings.Builder
	notes, stderr := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		defer stderr.Close()
		exit <- execute(t.Context(), c.args("wait 1"), &stdout, stderr)
	}()
	must.Get(notes.Read(make([]byte, 1))) // it has found its run
	// As in a backup in which run 1 is the other problem.
	teststore.Exec(t, c.db, `UPDATE runs SET (uid, state, total) = (SELECT 'restored', state, total FROM runs WHERE id = 2) WHERE id = 1`)
	if said, code := string(must.Get(io.ReadAll(notes))), <-exit; code != exitFailure || stdout.Len() > 0 || !strings.Contains(said, "another run") {
		t.Errorf("exit %d, printed %q and %q", code, &stdout, said)
	}
}

func TestAConflictLastsUntilTheOtherRunIsFinishedOrDisowned(t *testing.T) {
	c := newLaptop(t)
	c.says("import "+badExport(t), 0)
	c.says("count "+cornerQueen+" --host A", exitFailure, "conflict")
	teststore.Exec(t, c.db, "UPDATE answers SET subtotal = '1' WHERE run_id = 2 AND task = 1")
	c.says("export 2", 0, "damaged")
	must.Get(coordinator.Inspect(t.Context(), teststore.Open(t, c.db), model.RunKey{ID: 2}))
	c.says("wait 1", exitFailure, "run 2 counted 500 for the same problem before it was reopened")
	c.wantNoTotal("1")

	c.says("resume 2 --host A", exitFailure, "conflict")
	c.says("workers distrust faulty", 0)
	c.prints("wait 2", "500")
}

func TestATotalInQuestionIsCountedAgainAfterAMove(t *testing.T) {
	c, other := newLaptop(t), newLaptop(t)
	c.says("import "+badExport(t), 0)
	c.says("count "+cornerQueen, exitFailure, "conflict")
	other.says("import "+saved(t, c.ok("export 1")), 0, "no total yet")
	other.wantNoTotal("1")
	other.prints("resume 1 --host faulty", "500")
}

func TestAnOpenDisputeMovesWithItsRun(t *testing.T) {
	c, other, plan := newLaptop(t), newLaptop(t), cornerPlan(8, false)
	c.says("import "+machine{host: "faulty", wrongBy: func(int64) int64 { return 8 }}.export(t, plan), 0)
	c.says("import "+machine{host: "A", shard: model.Shard{Index: 1, Count: 8}}.export(t, plan), exitFailure, "conflict")
	other.says("import "+saved(t, c.ok("export 1")), exitFailure, "task 0 differ")
	other.says("resume 1 --host C", exitFailure, "a third host must decide")
	other.prints("resume 1 --host A", "500")
}
