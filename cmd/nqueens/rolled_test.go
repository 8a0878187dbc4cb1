package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/tests/must"
)

func TestARolledCountIsAnOrdinaryRun(t *testing.T) {
	const problem = "count 12 --tasks 20 --double-check"
	c := newLaptop(t)
	half := c.ok(problem + " --plan-version 3 --shard 1/2")
	c.ok("import " + tempFile(t, "half.jsonl", half))
	if stdout, stderr, _ := c.run(problem); stdout != "14200\n" || !strings.Contains(stderr, "version 3") || c.status("1").Version != 3 {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	c.ok("verify 1 --sample 5 --kernel go")
	if report := c.ok("audit --task 3 " + tempFile(t, "whole.jsonl", c.ok("export 1"))); !strings.Contains(report, "14200") {
		t.Errorf("the audit says %q", report)
	}
}

func TestLargeEvenBoardsAreRolledByDefault(t *testing.T) {
	for line, want := range map[string]int{"24": 1, "26": 3, "27": 1, "30": 3, "26 --plan-version 2": 1, "24 --plan-version 3": 3, "26 --kind distinct": 3} {
		var problem problemFlags
		cmd := new(cobra.Command)
		problem.register(cmd)
		must.Do(cmd.ParseFlags(strings.Fields(line)))
		if got := must.Get(problem.plan(cmd, cmd.Flags().Args())).Spec().Version; got != want {
			t.Errorf("count %s has plan version %d, not %d", line, got, want)
		}
	}
	if got := decodeOutput[estimateReport](newLaptop(t), "estimate 26 --seconds 1e-9 --threads 1 --json"); got.Version != 3 || got.CPUSeconds < 0 {
		t.Errorf("estimate 26 gives %+v", got)
	}
}
