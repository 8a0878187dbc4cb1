package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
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

func TestTheBoardIsRolledByDefaultOnlyWhereNoCardIsLeftOut(t *testing.T) {
	here := 1
	if search.Auto.PlanVersionFor(search.Problem{N: 28}) == 3 {
		here = 3
	}
	for line, want := range map[string]int{
		"": here, "--kernel avx2": 3, "--plan-version 2": 1, "--shard 1/9 --plan-version 3": 3,
		"--shard 1/9": 1, "--kernel cuda": 1, "--devices 0": 1, "--kernel go": 1,
	} {
		var problem problemFlags
		var compute computeFlags
		cmd := new(cobra.Command)
		problem.register(cmd)
		compute.register(cmd)
		cmd.Flags().String("shard", "", "")
		must.Do(cmd.ParseFlags(strings.Fields(line)))
		problem.soleKernel = compute.soleKernel(cmd)
		if got := must.Get(problem.plan(cmd, []string{"28"})).Spec().Version; got != want {
			t.Errorf("count 28 %s has plan version %d, not %d", line, got, want)
		}
	}
	if got := decodeOutput[estimateReport](newLaptop(t), "estimate 26 --seconds 1e-9 --threads 1 --json"); got.Version != here || got.CPUSeconds < 0 {
		t.Errorf("estimate 26 gives %+v", got)
	}
}
