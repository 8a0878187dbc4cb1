package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

func newWaitCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "wait RUN",
		Short:             "Show a run's progress until it ends, and print its count",
		Example:           "  nqueens wait 3",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRunToRead(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			return waitForRun(cmd, db, run, asJSON)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	return cmd
}

func waitForRun(cmd *cobra.Command, db *store.DB, run model.Run, asJSON bool) error {
	ctx := cmd.Context()
	bar := newProgressBar(cmd.ErrOrStderr())
	var last report.Status
	start := time.Now()
	pause := func() time.Duration { return waitPause(last.SecondsLeft, time.Since(start)) }
	err := followRun(cmd, db, run.RunKey, bar, pause, func(status report.Status) error {
		if last = status; status.State == model.Running || status.State == model.Paused {
			bar.show(status.Run)
		}
		return nil
	})
	bar.clear()
	switch {
	case ctx.Err() != nil:
		return interruptedError{fmt.Sprintf("run %d goes on; follow it with nqueens wait %d", run.ID, run.ID)}
	case err != nil:
		return err
	case last.State != model.Done:
		return fmt.Errorf("run %d ended without a count: %s", run.ID, wording.Printable(last.Stalled))
	}
	return printResult(cmd, db, run.RunKey, asJSON)
}

// waitPause looks often only when the end may be near, so that a long wait costs the
// database little. secondsLeft is 0 if unknown.
func waitPause(secondsLeft float64, waited time.Duration) time.Duration {
	const shortest, longest = 25 * time.Millisecond, time.Second
	if secondsLeft == 0 {
		secondsLeft = waited.Seconds() / 2
	}
	return max(shortest, time.Duration(min(secondsLeft/3, longest.Seconds())*float64(time.Second)))
}
