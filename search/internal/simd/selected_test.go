package simd_test

import (
	"os"
	"testing"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/search/internal/simd"
)

func init() {
	simd.Unavailable = func(kernel string) error {
		_, err := search.NewSolver(search.Kernel(kernel))
		return err
	}
}

// The other tests use whichever kernels there are, so they would pass without the
// one that they were run for. scripts/test names that one here.
func TestExpectedKernelIsSelected(t *testing.T) {
	want := search.Kernel(os.Getenv("NQUEENS_TEST_KERNEL"))
	if want == "" {
		t.Skip("NQUEENS_TEST_KERNEL is not set")
	}
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: 16}, Method: search.Parity})
	if err != nil {
		t.Fatal(err)
	}
	solver, err := search.NewSolver(search.Auto)
	if err != nil {
		t.Fatal(err)
	}
	if got := solver.Kernel(plan, 0); got != want {
		t.Fatalf("the %s kernel is selected, want %s", got, want)
	}
}
