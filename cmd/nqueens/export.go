package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/store"
)

func newExportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export RUN",
		Short: "Print a run's plan and subtotals as JSON Lines",
		Long: `Print a run's plan and subtotals as JSON Lines, for nqueens audit and nqueens import.
The run need not be finished. A disputed task is left out until it is settled.`,
		Example:           "  nqueens export 3 > q22.jsonl",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, st *store.Store, run store.Run) error {
			// A count that was killed may have saved subtotals that nobody has judged yet.
			run, err := aggregator.Settle(cmd.Context(), st, run.ID)
			if err != nil {
				return err
			}
			if run.State != store.Done {
				fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is not done; the export has %s.\n", run.ID, formatProgress(run.Progress.TasksDone, run.Tasks()))
			}
			return export.WriteRun(cmd.Context(), cmd.OutOrStdout(), st, run)
		}),
	}
}
