package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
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
	threads      int
	kernel, host string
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
	completeWith(cmd, "kernel", append([]search.Kernel{search.Auto}, search.Kernels()...))
}

// config checks the flags. Its errors are usage errors.
func (f *computeFlags) config() (worker.Config, error) {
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
	if _, err := search.NewSolver(config.Kernel); err != nil {
		return config, usageError{err}
	}
	// With every processor given to a solver, each step of a commit would wait for one to be pre-empted.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), f.threads+2))
	return config, nil
}

// withPlan makes the body of a command that works here on the problem whose size is its argument.
func withPlan(problem *problemFlags, compute *computeFlags, body func(*cobra.Command, *search.Plan, worker.Config) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		plan, err := problem.plan(args[0])
		if err != nil {
			return err
		}
		config, err := compute.config()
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

// computeRun counts a local run in this process, showing progress. It returns the run if it is done.
func computeRun(cmd *cobra.Command, st *store.Store, run store.Run, config worker.Config) (store.Run, error) {
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	plan, err := st.Plan(run)
	if err != nil {
		return run, err
	}
	var drawing sync.Mutex
	bar := newProgressBar(stderr)
	config.OnOutage = func(err error) {
		drawing.Lock()
		defer drawing.Unlock()
		bar.say(fmt.Sprintf("Waiting for the database: %v.", err))
	}
	w, err := worker.New(ctx, st, config)
	if err != nil {
		return run, err
	}
	if distrusted, err := local.IsDistrusted(ctx, st, w); err == nil && distrusted {
		fmt.Fprintf(stderr, "Host %s is distrusted, but the subtotals of a count started here are accepted.\n", report.Printable(w.Host()))
	}
	if run, err = st.Resume(ctx, run.ID, store.Local); err != nil {
		return run, err
	}
	left := float64(run.Tasks()-run.Progress.TasksDone) * run.TaskSeconds(plan) / float64(config.Threads)
	if left > time.Hour.Seconds() {
		fmt.Fprintf(stderr, "Run %d will take roughly %s on %s. Ctrl-C is safe: the same command goes on from there.\n",
			run.ID, report.FormatSeconds(left), report.Quantity(int64(config.Threads), "thread"))
	}

	run, err = local.Count(ctx, st, w, run, func(run store.Run) {
		drawing.Lock()
		defer drawing.Unlock()
		bar.show(report.Summarize(run))
	})
	bar.clear()
	switch {
	case err != nil && ctx.Err() != nil:
		return run, interruptedError{fmt.Sprintf("run %d has %d of %s saved; go on with the same command, or nqueens resume %d",
			run.ID, run.Progress.TasksDone, report.Quantity(run.Tasks(), "task"), run.ID)}
	case errors.Is(err, store.ErrNoRun):
		return run, fmt.Errorf("run %d was deleted", run.ID)
	case err != nil:
		return run, err
	case run.State == store.Running:
		return run, fmt.Errorf("run %d was taken over or reopened by another process; see nqueens status %d", run.ID, run.ID)
	}
	return run, endedShort(run)
}

// endedShort is the error for a run that has stopped without being done.
func endedShort(run store.Run) error {
	switch run.State {
	case store.Failed:
		return fmt.Errorf("run %d failed: %s", run.ID, report.Printable(run.Failure))
	case store.Paused, store.Cancelled:
		return fmt.Errorf("run %d was %s; go on with nqueens resume %d", run.ID, run.State, run.ID)
	}
	return nil
}

// printResult prints a finished run: its count alone, or its status as JSON.
func printResult(cmd *cobra.Command, st *store.Store, run store.Run, asJSON bool) error {
	status, err := report.RunStatus(cmd.Context(), st, run.ID)
	if err != nil {
		return err
	}
	if status.State != store.Done {
		return fmt.Errorf("run %d was reopened by another process; see nqueens status %d", run.ID, run.ID)
	}
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	wrong := status.Agrees != nil && !*status.Agrees
	switch {
	case asJSON:
		err = printJSON(stdout, status)
	case status.Shard != "":
		fmt.Fprintf(stderr, "Run %d is a shard, so it has no total; nqueens export %d prints its subtotals.\n", run.ID, run.ID)
	case !wrong:
		_, err = fmt.Fprintln(stdout, status.Count)
	}
	if wrong {
		return disagreement(run.ID, status.Count, status.Published)
	}
	if len(status.Disputes) > 0 {
		fmt.Fprintf(stderr, "Some subtotals were disputed and settled; nqueens status %d names the tasks and hosts.\n", run.ID)
	}
	if status.DoubleCheck && status.Count != "" {
		fmt.Fprintln(stderr, "Both passes of the double check agree.")
	}
	if status.Agrees != nil {
		fmt.Fprintf(stderr, "The result agrees with the published value (OEIS %s).\n", status.Kind.Sequence())
	}
	return err
}

// printRunJSON prints a run's status as it is now.
func printRunJSON(cmd *cobra.Command, st *store.Store, run store.Run) error {
	status, err := report.RunStatus(cmd.Context(), st, run.ID)
	if err != nil {
		return fmt.Errorf("run %d is %s, but: %w", run.ID, run.State, err)
	}
	return printJSON(cmd.OutOrStdout(), status)
}

func disagreement(runID int64, count, published string) error {
	return fmt.Errorf("run %d counted %s, which disagrees with the published value %s; look for the fault with nqueens verify %[1]d --all",
		runID, count, published)
}
