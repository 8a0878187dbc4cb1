package memory

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func plan(n int, kind search.Kind, method search.Method) *search.Plan {
	return must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n, Kind: kind}, Method: method, Version: 2}))
}

func TestFit(t *testing.T) {
	small, large := plan(14, search.All, search.Parity), plan(28, search.All, search.Parity)
	vectors, cards := Solvers{Kernel: search.AVX2}, Solvers{Kernel: search.CUDA, Cards: 2, Recounts: true}
	for name, test := range map[string]struct {
		limits  Limits
		solvers Solvers
		plan    *search.Plan
		want    Room
	}{
		"a large board in a cgroup": {Limits{Resident: 1024}, vectors, large, Room{4, 1024, 200, 50, false}},
		"a small one":               {Limits{Resident: 1024}, vectors, small, Room{60, 1024, 16, 50, false}},
		"another method":            {Limits{Resident: 1024}, vectors, plan(28, search.All, search.Prefix), Room{121, 1024, 8, 50, false}},
		"a worker with two cards":   {Limits{Resident: 1224}, cards, nil, Room{10, 1224, 16, 1050, false}},
		"address space":             {Limits{Space: 1953, SpaceUsed: 1200}, vectors, small, Room{2, 1953, 240, 1400, true}},
		"the tighter of two limits": {Limits{Resident: 500, Space: 9000, SpaceUsed: 1200}, vectors, nil, Room{1, 500, 400, 50, false}},
		"no room at all":            {Limits{Space: 1000, SpaceUsed: 1200}, vectors, nil, Room{0, 1000, 640, 1400, true}},
		"no limit":                  {Limits{}, vectors, nil, Room{}},
	} {
		if got, limited := test.limits.Fit(test.solvers, test.plan); got != test.want || limited != (got != Room{}) {
			t.Errorf("%s: got %#v, want %#v", name, got, test.want)
		}
	}
}

func TestAThreadThatRecountsReservesSpaceForEachKernelOnce(t *testing.T) {
	var want int64
	for _, kernel := range search.Kernels() {
		want += kernel.UsualMemory().Space
	}
	for _, kernel := range append(search.Kernels(), search.Auto) {
		if room, _ := (Limits{Space: 9000}).Fit(Solvers{Kernel: kernel, Recounts: true}, nil); room.PerThread != want {
			t.Errorf("%s: %d MB a thread, want %d", kernel, room.PerThread, want)
		}
	}
}

func TestAShareAdmitsOnlyPlansThatFit(t *testing.T) {
	wide := plan(40, search.HalfTurn, search.Parity)
	share := Share{Limits{Space: 3000, SpaceUsed: 1200}, Solvers{Kernel: search.AVX2}, 2}
	if err := share.Admit(plan(28, search.All, search.Parity)); err != nil {
		t.Error(err)
	}
	if err := share.Admit(wide); err == nil || !strings.Contains(err.Error(), "room for 1 thread of 1240 MB") {
		t.Errorf("two threads on a wide board: %v", err)
	}
	if err := (Share{}).Admit(wide); err != nil {
		t.Error(err)
	}
}

func TestAThreadsOwnMemory(t *testing.T) {
	machine := Limits{Machine: 64000, MachineCores: 16, OwnCores: 4}
	grouped, spaced := machine, machine
	grouped.Resident, spaced.Space = 8000, 1<<20
	for name, test := range map[string]struct {
		limits  Limits
		threads int
		want    int64
	}{
		"alone, leaving room for the other cores": {machine, 1, 4000},
		"one on each core":                        {machine, 16, 4000},
		"more threads than cores":                 {machine, 64, 1000},
		"in a cgroup":                             {grouped, 1, 2000},
		"under a limit on address space":          {spaced, 1, 0},
		"with nothing known":                      {Limits{}, 0, 0},
	} {
		if got := (Share{Limits: test.limits, Threads: test.threads}).Megabytes(); got != test.want {
			t.Errorf("%s: %d MB, want %d", name, got, test.want)
		}
	}
}
