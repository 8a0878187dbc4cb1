package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
)

func TestRolledBoardsGiveThePublishedTerms(t *testing.T) {
	for _, kernel := range Kernels() {
		solver, largest := newSolver(t, kernel), 16
		if kernel == Go || testing.Short() {
			largest = 12
		}
		for n := 2; n <= largest; n += 2 {
			for _, spec := range []Spec{{Problem: Problem{N: n}}, {Problem: Problem{N: min(n, 12), Kind: Distinct}, TasksWanted: int64(20 * n)}} {
				spec.DoubleCheck, spec.Version = true, 3
				want, _ := Published(spec.Problem)
				wantCount(t, solver, spec, want)
			}
		}
	}
}

func TestOnlyEmptyEvenBoardsAreRolledAndSmallOnesOnlyWhenAsked(t *testing.T) {
	for _, c := range []struct {
		Spec
		rolled bool
	}{
		{Spec{Problem: Problem{N: 2}}, true},
		{Spec{Problem: Problem{N: 24}}, true},
		{Spec{Problem: Problem{N: 26}}, true},
		{Spec{Problem: Problem{N: 27}}, false},
		{Spec{Problem: Problem{N: 30}, Method: AutoMethod}, true},
		{Spec{Problem: Problem{N: 20, Kind: NonSquareRoot}}, true},
		{Spec{Problem: Problem{N: 21}}, false},
		{Spec{Problem: Problem{N: 21, Kind: Distinct}}, false},
		{Spec{Problem: Problem{N: 20, Kind: HalfTurn}}, false},
		{Spec{Problem: Problem{N: 20}, Method: Prefix}, false},
		{Spec{Problem: Problem{N: 12}, Method: Tight}, false},
		{Spec{Problem: Problem{N: 20, Blocked: cells(0, 0)}}, false},
		{Spec{Problem: Problem{N: 20, Queens: cells(0, 0)}}, false},
	} {
		inVersion := func(version int) *Plan {
			c.Version = version
			return newPlan(t, c.Spec)
		}
		usual, older, newest := inVersion(0), inVersion(2), inVersion(3)
		if (usual.spec.Version == 3) != (c.rolled && c.N >= 26) || (newest.spec.Version == 3) != c.rolled || (newest.Fingerprint() != older.Fingerprint()) != c.rolled {
			t.Errorf("%s by %q has version %d, and %d if 3 is named", c.Problem, c.Method, usual.spec.Version, newest.spec.Version)
		}
	}
}

func TestTheRolledBoardsSecondPassIsDifferentWork(t *testing.T) {
	solver, plan := newSolver(t, Auto), newPlan(t, Spec{Problem: Problem{N: 12}, TasksWanted: 60, DoubleCheck: true, Version: 3})
	var subtotals [2][]int64
	for task := range plan.Tasks() {
		pass := plan.PartOf(task)
		subtotals[pass] = append(subtotals[pass], must.Get(solver.Solve(t.Context(), plan, task)).Int64())
	}
	if slices.Equal(slices.Sorted(slices.Values(subtotals[0])), slices.Sorted(slices.Values(subtotals[1]))) {
		t.Errorf("both passes give %v", subtotals[0])
	}
}

// A fingerprint does not show the tiles, and a default task of a large board is too long to count here.
func TestPlanVersion3KeepsItsTiles(t *testing.T) {
	for n, want := range map[int]string{
		26: "of the 15611 with 4096 units",
		28: "of the 74703 with 4096 units",
		30: "of the 927308 with 1024 units",
		32: "of the 13657382 with 512 units",
	} {
		if got := newPlan(t, Spec{Problem: Problem{N: n}, Version: 3}).Describe(0); !strings.Contains(got, want) {
			t.Errorf("n=%d: task 0 is %q, not tiles %s", n, got, want)
		}
	}
}
