//go:build unix

package clustertest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

func TestUpgrade(t *testing.T) {
	takeTurn(t)
	released := buildRelease(t, schemaOneRelease)
	for name, test := range map[string]func(*testing.T, *cluster){
		"a released worker counts on":            testReleasedWorker,
		"a cluster of both releases":             testBothReleases,
		"unfinished runs go on in their version": testUnfinishedRuns,
	} {
		t.Run(name, func(t *testing.T) {
			c := withoutSchema(t, testserver.Database(t))
			c.program = released
			test(t, c)
		})
	}
}

// printedStatus asks the cluster's program, of either release.
func (c *cluster) printedStatus(run string) (s report.Status) {
	must(c.t, json.Unmarshal([]byte(c.nqueens("status", run, "--json")), &s))
	return s
}

func testBothReleases(t *testing.T, c *cluster) {
	oldScheduler, oldWorker := c.scheduler(), c.worker("old", "--threads", "1")
	c.nqueens("submit", "8", "--wait")

	c.program = binary
	c.nqueens("migrate")
	folded := c.nqueens("submit", "24", "--kind", "half-turn", "--double-check", "--tasks", "20")
	if stalled := c.printedStatus(folded).Stalled; !strings.Contains(stalled, "no scheduler knows plan version 2") || !strings.Contains(stalled, "no worker knows") {
		t.Errorf("the newer run waits with the reason %q", stalled)
	}
	if count := c.nqueens("submit", "12", "--tasks", "20", "--wait"); count != "14200" {
		t.Errorf("the released cluster counted %s for a problem whose plan is unchanged", count)
	}
	c.scheduler()
	c.worker("new", "--threads", "1")
	if count, s := c.nqueens("wait", folded), c.printedStatus(folded); count != "11675080" || len(s.Hosts) != 1 || !oldScheduler.alive() || !oldWorker.alive() {
		t.Errorf("counted %s, on %v", count, s.Hosts)
	}
}

func testUnfinishedRuns(t *testing.T, c *cluster) {
	problem := []string{"20", "--kind", "half-turn", "--tasks", "8"}
	queued := c.nqueens(append([]string{"submit"}, problem...)...)
	before := c.printedStatus(queued)
	shard := filepath.Join(t.TempDir(), "shard.jsonl")
	counting := c.command(append([]string{"count", "--shard", "1/2"}, problem...)...)
	export, err := counting.Output()
	must(t, err)
	must(t, os.WriteFile(shard, export, 0o600))

	c.program = binary
	c.nqueens("migrate")
	c.nqueens("import", shard)
	if s := c.printedStatus(queued); s.Version != 1 || s.Fingerprint != before.Fingerprint || s.TasksDone != s.Tasks/2 {
		t.Errorf("the run now has version %d, and %d of %d tasks done", s.Version, s.TasksDone, s.Tasks)
	}
	c.scheduler()
	c.worker("new", "--threads", "1")
	if count := c.nqueens("wait", queued); count != "144620" {
		t.Errorf("counted %s", count)
	}
}

func testReleasedWorker(t *testing.T, c *cluster) {
	status := c.printedStatus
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
