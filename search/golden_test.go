package search

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// Stored runs and published exports rest on these. A line that no longer holds
// calls for a new plan version, never for a new line.
func TestPlanVersionsKeepTheirMeaning(t *testing.T) {
	text, err := os.ReadFile("testdata/golden.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	solvers := everySolver(t)
	for line := range bytes.Lines(text) {
		var golden struct {
			Spec
			Fingerprint string
			Tasks, Task int64
			Count       string // empty where a task is too long for a test
		}
		if err := json.Unmarshal(line, &golden); err != nil {
			t.Fatal(err)
		}
		plan := newPlan(t, golden.Spec)
		if plan.Fingerprint() != golden.Fingerprint || plan.Tasks() != golden.Tasks {
			t.Errorf("%s now has fingerprint %s and %d tasks", line, plan.Fingerprint(), plan.Tasks())
		}
		for _, solver := range solvers {
			if golden.Count == "" || testing.Short() && golden.N > 17 {
				break
			}
			if got, err := solver.Solve(t.Context(), plan, golden.Task); err != nil || got.String() != golden.Count {
				t.Errorf("%s on %s now counts %v, %v", line, solver.kernel, got, err)
			}
		}
	}
}

func TestPlanVersion2KeepsItsChunks(t *testing.T) {
	for want, problem := range map[string]Problem{
		"of the 1032 with side 512 on the folded board": {N: 40, Kind: HalfTurn},
		"of the 1024 with side 256 on the folded board": {N: 41, Kind: HalfTurn},
		"of the 2042975 with 8 pairs":                   {N: 68, Kind: QuarterTurn},
	} {
		if got := newPlan(t, Spec{Problem: problem, TasksWanted: 500}).Describe(0); !strings.HasSuffix(got, want) {
			t.Errorf("%s: task 0 is %q, not %s", problem, got, want)
		}
	}
}

// A fingerprint does not show the tiles, and a default task of a large board is too long to count here.
func TestPlanVersion1KeepsItsTiles(t *testing.T) {
	for n, want := range map[int]string{
		20: "of the 944 with side 128",
		27: "of the 505513 with side 128",
		28: "of the 1228298 with side 128",
		29: "of the 13430128 with side 64",
		32: "of the 260020361 with side 64",
	} {
		if got := newPlan(t, Spec{Problem: Problem{N: n}, Version: 1}).Describe(0); !strings.HasSuffix(got, want) {
			t.Errorf("n=%d: task 0 is %q, not tiles %s", n, got, want)
		}
	}
}
