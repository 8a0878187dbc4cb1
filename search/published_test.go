package search

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"testing"
)

func newSolver(t testing.TB, kernel Kernel) *Solver {
	t.Helper()
	solver, err := NewSolver(kernel)
	if err != nil {
		t.Fatal(err)
	}
	return solver
}

func newPlan(t testing.TB, spec Spec) *Plan {
	t.Helper()
	plan, err := NewPlan(spec)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func wantCount(t *testing.T, solver *Solver, spec Spec, want *big.Int) {
	t.Helper()
	if got, err := count(t.Context(), spec, []*Solver{solver}); err != nil || got.Cmp(want) != 0 {
		t.Errorf("%+v on %s = %v, %v; want %v", spec, solver.kernel, got, err, want)
	}
}

func TestPublishedTerms(t *testing.T) {
	for _, kernel := range Kernels() {
		solver := newSolver(t, kernel)
		for _, method := range []Method{Parity, Prefix} {
			for _, kind := range Kinds() {
				for n := 1; n <= largestQuickBoard(kernel, method, kind); n++ {
					spec := Spec{Problem: Problem{N: n, Kind: kind}, Method: method, TasksWanted: int64(n), DoubleCheck: true}
					want, _ := Published(spec.Problem)
					wantCount(t, solver, spec, want)
				}
			}
		}
	}
}

func largestQuickBoard(kernel Kernel, method Method, kind Kind) int {
	n := 13
	switch {
	case kind == QuarterTurn && method == Parity:
		n = 41
	case kind == QuarterTurn:
		n = MaxN
	case kind == HalfTurn && method == Parity && kernel != Go:
		n = 27
	case kind == HalfTurn:
		n = 20
	case kind == All && method == Parity && kernel != Go:
		n = 18
	case kind == All && method == Parity:
		n = 16
	}
	if testing.Short() {
		n -= 3
	}
	return n
}

func TestPublishedIsOnlyForKnownEmptyBoards(t *testing.T) {
	for _, problem := range []Problem{{N: 30}, {N: 41, Kind: HalfTurn}, {N: 0}, {N: 8, Queens: cells(0, 0)}, {N: 8, Blocked: cells(0, 0)}} {
		if value, found := Published(problem); found {
			t.Errorf("%s has the published value %v", problem, value)
		}
	}
}

func TestHalfTurnTermsAreThoseOfTheOEISFile(t *testing.T) {
	const want = "fe8c5a56244dd5da8e52afd83dbcefff28a749e7bb782b82dd3e624208dc8355"
	var file []byte
	for n := 1; n <= 40; n++ {
		value, _ := Published(Problem{N: n, Kind: HalfTurn})
		file = fmt.Appendf(file, "%d %v\n", n, value)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(file)); got != want {
		t.Errorf("the terms have the SHA-256 %s, and the b-file of A032522 has %s", got, want)
	}
}

func TestSelfCheck(t *testing.T) {
	for _, kernel := range AllKernels() {
		t.Run(string(kernel), func(t *testing.T) {
			solver, err := NewSolver(kernel)
			if err != nil {
				t.Skip(err)
			}
			if err := solver.SelfCheck(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}
