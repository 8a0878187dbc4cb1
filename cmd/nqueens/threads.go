package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/memory"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
)

// workload is what a command will solve, as far as it knows.
type workload struct {
	spec *search.Spec // nil if it may be any
	// recounts means that a thread may use every kernel in turn.
	recounts bool
	// nothing means that it solves nothing after all, or leaves that to another command.
	nothing bool
}

func (w workload) vectorKernels(chosen search.Kernel) int {
	plain := func(k search.Kernel) bool { return k == search.Go || k == search.Plain }
	all := len(slices.DeleteFunc(search.Kernels(), plain))
	switch {
	case w.recounts:
		return all
	case plain(chosen):
		return 0
	}
	return min(all, 1)
}

// fitThreads lowers the default number of threads to what the memory limit allows, and refuses a greater one that was asked for.
func fitThreads(cmd *cobra.Command, threads int, kernel search.Kernel, load workload) (int, error) {
	limits := memory.Read()
	room, limited := limits.Fit(load.spec, load.vectorKernels(kernel))
	if !limited || threads <= room.Threads || load.nothing {
		return threads, nil
	}
	limit := fmt.Sprintf("the memory limit of %d MB (from a cgroup)", room.Limit)
	if room.OfSpace {
		limit = fmt.Sprintf("the limit of %d MB on memory address space (ulimit -v)", room.Limit)
	}
	fits := fmt.Sprintf("%s has room for %s of %d MB, beside %d MB for the program itself",
		limit, report.Quantity(int64(room.Threads), "thread"), room.PerThread, limits.Own(room))
	certain, asked := room.OfSpace || load.spec != nil, cmd.Flags().Changed("threads")
	switch {
	case certain && room.Threads == 0:
		return 0, usageErrorf("%s; raise it", fits)
	case certain && asked:
		return 0, usageErrorf("--threads %d is too many: %s; raise it, or leave the flag out", threads, fits)
	case asked:
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: on a large board, %s.\n", fits)
		return threads, nil
	}
	fitting := max(room.Threads, 1)
	fmt.Fprintf(cmd.ErrOrStderr(), "Using %s, since %s.\n", report.Quantity(int64(fitting), "thread"), fits)
	return fitting, nil
}
