package search

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
)

// goldenTask is a line of a file in testdata.
type goldenTask struct {
	Spec
	Fingerprint string
	Tasks, Task int64
	Count       string // empty where a task is too long for a test
}

func readGolden(t *testing.T, name string) (tasks []goldenTask) {
	for line := range bytes.Lines(must.Get(os.ReadFile("testdata/" + name))) {
		var golden goldenTask
		if err := json.Unmarshal(line, &golden); err != nil {
			t.Fatal(err)
		}
		tasks = append(tasks, golden)
	}
	return tasks
}

func (g goldenTask) check(t *testing.T, solvers ...*Solver) {
	plan := newPlan(t, g.Spec)
	if plan.Fingerprint() != g.Fingerprint || plan.Tasks() != g.Tasks {
		t.Errorf("%+v now has fingerprint %s and %d tasks", g, plan.Fingerprint(), plan.Tasks())
	}
	for _, solver := range solvers {
		if g.Count == "" || testing.Short() && g.N > 17 {
			break
		}
		if got, err := solver.Solve(t.Context(), plan, g.Task); err != nil || got.String() != g.Count {
			t.Errorf("%+v on %s now counts %v, %v", g, solver.kernel, got, err)
		}
	}
}

// Stored runs and published exports rest on these. A line that no longer holds
// calls for a new plan version, never for a new line.
func TestPlanVersionsKeepTheirMeaning(t *testing.T) {
	solvers := everySolver(t)
	for _, golden := range readGolden(t, "golden.jsonl") {
		golden.check(t, solvers...)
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
