package search

import "testing"

func solversFor(t testing.TB, kernel Kernel) []*Solver {
	t.Helper()
	solver, err := NewSolver(kernel)
	if err != nil {
		t.Fatal(err)
	}
	return []*Solver{solver}
}

func TestPublishedTerms(t *testing.T) {
	for _, kernel := range Kernels() {
		solvers := solversFor(t, kernel)
		for _, method := range []Method{Parity, Prefix} {
			for _, kind := range Kinds() {
				for n := 1; n <= 12; n++ {
					spec := Spec{Problem: Problem{N: n, Kind: kind}, Method: method, TasksWanted: int64(n * n), DoubleCheck: true}
					got, err := count(t.Context(), spec, solvers)
					if want, _ := Published(spec.Problem); err != nil || got.Cmp(want) != 0 {
						t.Errorf("%s by %s on %s = %v, %v; want %v", spec.Problem, method, kernel, got, err, want)
					}
				}
			}
		}
	}
}
