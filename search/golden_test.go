package search

import (
	"bytes"
	"encoding/json"
	"os"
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
