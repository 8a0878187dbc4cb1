package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

// computeRun counts a local run in this process, showing progress. It returns the run if it is done.
func computeRun(cmd *cobra.Command, db *store.DB, run model.Run, config worker.Config) (coordinator.Standing, error) {
	ctx, stderr, before := cmd.Context(), cmd.ErrOrStderr(), coordinator.Standing{Run: run}
	plan, err := db.Plan(run)
	if err != nil {
		return before, err
	}
	var drawing sync.Mutex
	bar := newProgressBar(stderr)
	config.OnOutage = func(err error) {
		drawing.Lock()
		defer drawing.Unlock()
		bar.say(fmt.Sprintf("Waiting for the database: %v.", err))
	}
	runtime.GC() // an earlier run's solvers keep their address space until they are collected
	w, err := source.NewWorker(ctx, db, config)
	if err != nil {
		return before, err
	}
	if distrusted, err := coordinator.IsDistrusted(ctx, db, w.Host); err == nil && distrusted {
		fmt.Fprintf(stderr, "Host %s is distrusted, but the subtotals of a count started here are accepted.\n", wording.Printable(w.Host))
	}
	if run, err = coordinator.Resume(ctx, db, run.RunKey, model.Local); err != nil {
		return before, err
	}
	guess := func(run model.Run) float64 {
		return report.GuessSecondsLeft(run, plan, int64(config.Threads), config.Kernel)
	}
	if left := guess(run); left > 0 {
		fmt.Fprintf(stderr, "Run %d will take roughly %s on %s. Ctrl-C is safe: the same command goes on from there.\n",
			run.ID, wording.Seconds(left), wording.Quantity(int64(config.Threads), "thread"))
	}

	after, err := local.Count(ctx, db, w, run, func(run coordinator.Standing) {
		drawing.Lock()
		defer drawing.Unlock()
		summary := report.Summarize(run)
		summary.SecondsLeft = cmp.Or(summary.SecondsLeft, guess(run.Run))
		bar.show(summary)
	})
	bar.clear()
	switch {
	case err != nil && ctx.Err() != nil:
		return after, interruptedError{fmt.Sprintf("run %d has %d of %s saved; go on with the same command, or nqueens resume %d",
			run.ID, after.Progress.TasksDone, wording.Quantity(run.Tasks(), "task"), run.ID)}
	case errors.Is(err, model.ErrNoRun):
		return after, runGone(run.RunKey)
	case err != nil:
		return after, err
	case after.State == model.Running:
		return after, fmt.Errorf("run %d was taken over or reopened by another process; see nqueens status %d", run.ID, run.ID)
	}
	return after, endedShort(after)
}

// endedShort is the error for a run that has stopped without being done.
func endedShort(run coordinator.Standing) error {
	switch run.State {
	case model.Failed:
		return fmt.Errorf("run %d failed: %s", run.ID, wording.Printable(run.Failure))
	case model.Paused, model.Cancelled:
		return fmt.Errorf("run %d was %s; go on with nqueens resume %d", run.ID, run.State, run.ID)
	}
	return nil
}

func runGone(run model.RunKey) error {
	return fmt.Errorf("run %d was deleted, or the database was replaced by one in which it is another run", run.ID)
}
