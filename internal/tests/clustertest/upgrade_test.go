//go:build unix

package clustertest

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// schemaOneRelease is the last commit whose database has schema 1.
const schemaOneRelease = "7db7b3a358bc78b3156749a0daa3763fd43b8a7e"

func buildRelease(t *testing.T, commit string) (program string) {
	dir := t.TempDir()
	archive := filepath.Join(dir, "source.tar")
	if said, err := exec.Command("git", "-C", "../../..", "archive", "--output", archive, commit).CombinedOutput(); err != nil {
		t.Skipf("this needs the repository's history: %v: %s", err, said)
	}
	for _, args := range [][]string{{"tar", "-xf", archive}, {"go", "build", "-buildvcs=false", "-o", "released", "./cmd/nqueens"}} {
		step := exec.Command(args[0], args[1:]...)
		step.Dir = dir
		if said, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, said)
		}
	}
	return filepath.Join(dir, "released")
}

func TestAReleasedWorkerCountsOnThroughAnUpgrade(t *testing.T) {
	takeTurn(t)
	c := withoutSchema(t, testserver.Database(t))
	status := func(run string) (s report.Status) {
		must(t, json.Unmarshal([]byte(c.nqueens("status", run, "--json")), &s))
		return s
	}
	c.program = buildRelease(t, schemaOneRelease)
	scheduler, old := c.scheduler(), c.worker("old", "--threads", "1")
	during := c.nqueens("submit", "15", "--method", "prefix", "--tasks", "1000", "--redundancy", "0.05")
	testserver.Eventually(t, "the run is under way", func() bool { return status(during).TasksDone > 0 })
	scheduler.terminate()
	if s := status(during); s.TasksDone == s.Tasks {
		t.Fatal("the upgrade missed the run")
	}

	c.program = binary
	c.scheduler()
	if count := c.nqueens("wait", during); count != "2279184" {
		t.Errorf("counted %s", count)
	}
	c.worker("new", "--threads", "1")
	after := c.nqueens("submit", "13", "--tasks", "60", "--redundancy", "1")
	if count, s := c.nqueens("wait", after), status(after); count != "73712" || s.TasksConfirmed != s.Tasks || !old.alive() {
		t.Errorf("counted %s, with %d of %d tasks confirmed", count, s.TasksConfirmed, s.Tasks)
	}
}
