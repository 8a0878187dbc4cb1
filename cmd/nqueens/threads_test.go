package main

import (
	"io"
	"strconv"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/memory"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func TestACgroupLeavesCardsTheirThreads(t *testing.T) {
	cmd := new(cobra.Command)
	cmd.SetErr(io.Discard)
	for megabytes, want := range map[int64]int{1300: 11, 1100: 3, 64000: 32} {
		share := memory.Share{Limits: memory.Limits{Resident: megabytes}, Solvers: memory.Solvers{Kernel: search.CUDA, Cards: 2, Recounts: true}, Threads: 32}
		if got, err := fitThreads(cmd, share, nil); got != want || err != nil {
			t.Errorf("two cards in %d MB get %d threads, not %d: %v", megabytes, got, want, err)
		}
	}
}

// By default a worker leaves room for the rolled board, but it is refused only what no board would fit.
func TestAWorkersThreadsUnderALimit(t *testing.T) {
	space := func(free int64) memory.Limits { return memory.Limits{Space: 1400 + free, SpaceUsed: 1200} }
	const byDefault, refused = 0, 0
	for _, test := range []struct {
		limits      memory.Limits
		asked, want int
	}{
		{memory.Limits{Resident: 2048}, byDefault, 4},
		{memory.Limits{Resident: 100}, byDefault, 1},
		{memory.Limits{Resident: 100}, 8, 8},
		{space(1300), byDefault, 2},
		{space(1300), 5, 5},
		{space(1300), 6, refused},
		{space(300), byDefault, 1},
		{space(200), byDefault, refused},
	} {
		cmd, share := new(cobra.Command), memory.Share{Limits: test.limits, Solvers: memory.Solvers{Kernel: search.AVX2}}
		cmd.SetErr(io.Discard)
		cmd.Flags().IntVar(&share.Threads, "threads", 32, "")
		if test.asked != byDefault {
			must.Do(cmd.Flags().Set("threads", strconv.Itoa(test.asked)))
		}
		if got, err := fitThreads(cmd, share, nil); got != test.want || (err != nil) != (test.want == refused) {
			t.Errorf("%+v: %d threads: %v", test, got, err)
		}
	}
}
