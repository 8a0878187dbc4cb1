package main

import (
	"io"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/memory"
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
