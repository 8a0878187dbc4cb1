package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/memory"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

// workload is what a command will solve, as far as it knows.
type workload struct {
	spec *search.Spec // nil if it may be any
	// recounts means that a thread may use every kernel in turn.
	recounts bool
	// nothing means that it solves nothing after all, or fits its threads once it knows what.
	nothing bool
}

// plan is nil if the workload may be any, or is a newer release's, which the command will refuse.
func (w workload) plan() *search.Plan {
	if w.spec == nil {
		return nil
	}
	plan, _ := search.NewPlan(*w.spec)
	return plan
}

// fitToMemory settles a configuration's threads, and the memory that each may take.
func fitToMemory(cmd *cobra.Command, config worker.Config, load workload) (_ worker.Config, err error) {
	share := memory.Share{Limits: memory.Read(), Solvers: memory.Solvers{Kernel: config.Kernel, Recounts: load.recounts}, Threads: config.Threads}
	if config.Cards != nil {
		share.Cards = config.Cards.Count()
	}
	if !load.nothing && share.Resident+share.Space > 0 {
		share.Threads, err = fitThreads(cmd, share, load.plan())
	}
	config.Threads, config.Memory = share.Threads, share
	return config, err
}

// fitThreads lowers the default number of threads to what the memory limit allows, and refuses a greater one that was asked for.
func fitThreads(cmd *cobra.Command, share memory.Share, plan *search.Plan) (int, error) {
	threads, asked := share.Threads, cmd.Flags().Changed("threads")
	if share.Cards > 0 && !asked {
		// Threads beyond those that keep the cards busy are of use only on the processor.
		onProcessor, _ := share.Fit(memory.Solvers{Kernel: search.Auto, Cards: share.Cards}, plan)
		threads = min(threads, max(threadsForCards(share.Cards), onProcessor.Threads))
	}
	room, _ := share.Fit(share.Solvers, plan)
	ceiling, certain := share.Ceiling(plan)
	switch {
	case threads <= room.Threads:
		return threads, nil
	case certain && ceiling.Threads == 0:
		return 0, usageErrorf("%s; raise it", ceiling)
	case certain && asked && threads > ceiling.Threads:
		return 0, usageErrorf("--threads %d is too many: %s; raise it, or leave the flag out", threads, ceiling)
	case asked:
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: on a large board, %s.\n", room)
		return threads, nil
	}
	fitting := max(room.Threads, 1)
	fmt.Fprintf(cmd.ErrOrStderr(), "Using %s, since %s.\n", wording.Quantity(int64(fitting), "thread"), room)
	return fitting, nil
}

// hungriest plans each size of a problem, and gives the spec that needs the most memory. It need not be the largest.
func (f *problemFlags) hungriest(kind search.Kind, first, last int) (*search.Spec, error) {
	var most *search.Plan
	for n := max(last, 1); n >= max(first, 1) || most == nil; n-- {
		plan, err := f.planFor(search.Problem{N: n, Kind: kind})
		if err != nil {
			return nil, err
		}
		if most == nil || plan.Memory(search.Auto).Resident > most.Memory(search.Auto).Resident {
			most = plan
		}
	}
	return new(most.Spec()), nil
}
