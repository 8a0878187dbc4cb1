package main

import (
	"runtime"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

const (
	mostThreads    = 4096
	localHeartbeat = 2 * time.Second
	longestLabel   = 200
)

// cores is the number that this process may use, read before config raises GOMAXPROCS.
var cores = runtime.GOMAXPROCS(0)

// computeFlags say how this process solves tasks.
type computeFlags struct {
	threads               int
	kernel, devices, host string
}

func (f *computeFlags) register(cmd *cobra.Command) {
	f.registerSolving(cmd)
	cmd.Flags().StringVar(&f.host, "host", "", "store this `NAME` with each subtotal (default the machine's name)")
}

// registerSolving is for a command that stores no subtotals.
func (f *computeFlags) registerSolving(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.threads, "threads", cores, "solve `T` tasks at once")
	flags.StringVar(&f.kernel, "kernel", string(search.Auto), "the `KERNEL`: auto, or one of "+kernelList(search.AllKernels()))
	flags.StringVar(&f.devices, "devices", "all", "use the cuda kernel on the cards in this `LIST`, such as 0,2")
	completeWith(cmd, "kernel", append([]search.Kernel{search.Auto, search.CUDA}, search.Kernels()...))
}

// config checks the flags. Its errors are usage errors.
func (f *computeFlags) config(cmd *cobra.Command, load workload) (worker.Config, error) {
	config := worker.Config{Threads: f.threads, Heartbeat: localHeartbeat}
	if f.threads < 1 || f.threads > mostThreads {
		return config, usageErrorf("--threads must be from 1 to %d, not %d", mostThreads, f.threads)
	}
	var err error
	if config.Host, err = cleanLabel("--host", f.host); err != nil {
		return config, err
	}
	if config.Kernel, err = search.ParseKernel(f.kernel); err != nil {
		return config, usageError{err}
	}
	if config.Kernel.OnCard() || cmd.Flags().Changed("devices") {
		if err := f.openCards(cmd, &config); err != nil {
			return config, err
		}
	} else if err := config.Kernel.Unavailable(); err != nil {
		return config, usageError{err}
	}
	if config, err = fitToMemory(cmd, config, load); err != nil {
		return config, err
	}
	// With every processor given to a solver, each step of a commit would wait for one to be pre-empted.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), config.Threads+2))
	return config, nil
}

// newSolvers makes one for each of so many threads.
func newSolvers(config worker.Config, threads int) (solvers []*search.Solver, err error) {
	solvers = make([]*search.Solver, threads)
	for i := range solvers {
		if solvers[i], err = config.SearchSolver(config.Kernel); err != nil {
			return nil, err
		}
	}
	return solvers, nil
}

// withPlan makes the body of a command that works here on the problem that its command line gives.
func withPlan(problem *problemFlags, compute *computeFlags, body func(*cobra.Command, *search.Plan, worker.Config) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		plan, err := problem.plan(cmd, args)
		if err != nil {
			return err
		}
		config, err := compute.config(cmd, workload{spec: new(plan.Spec())})
		if err != nil {
			return err
		}
		return body(cmd, plan, config)
	}
}

// cleanLabel checks a name that the user gives to a run or a host.
func cleanLabel(flag, label string) (string, error) {
	label = strings.TrimSpace(label)
	if !utf8.ValidString(label) || strings.ContainsFunc(label, unicode.IsControl) || utf8.RuneCountInString(label) > longestLabel {
		return "", usageErrorf("%s must be one line of at most %d characters", flag, longestLabel)
	}
	return label, nil
}
