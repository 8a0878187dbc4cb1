package memory

import (
	"testing"

	"github.com/nqueens/nqueens/search"
)

func TestFit(t *testing.T) {
	board := func(n int, method search.Method) *search.Spec {
		return &search.Spec{Problem: search.Problem{N: n, Kind: search.All}, Method: method}
	}
	for name, test := range map[string]struct {
		limits  Limits
		spec    *search.Spec
		kernels int
		want    Room
	}{
		"a large board in a cgroup": {Limits{Resident: 1024}, board(28, search.Parity), 1, Room{4, 1024, 200, false}},
		"a small one":               {Limits{Resident: 1024}, board(14, search.Parity), 1, Room{60, 1024, 16, false}},
		"another method":            {Limits{Resident: 1024}, board(28, search.Prefix), 1, Room{121, 1024, 8, false}},
		"address space":             {Limits{Space: 1953, SpaceUsed: 1200}, board(14, search.Parity), 1, Room{2, 1953, 240, true}},
		"two kernels a thread":      {Limits{Space: 1953, SpaceUsed: 1200}, nil, 2, Room{1, 1953, 480, true}},
		"the tighter of two limits": {Limits{Resident: 300, Space: 9000, SpaceUsed: 1200}, nil, 1, Room{1, 300, 200, false}},
		"no room at all":            {Limits{Space: 1000, SpaceUsed: 1200}, nil, 1, Room{0, 1000, 240, true}},
		"no limit":                  {Limits{}, nil, 1, Room{}},
	} {
		if got, limited := test.limits.Fit(test.spec, test.kernels); got != test.want || limited != (got != Room{}) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}
