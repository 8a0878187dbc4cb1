package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
)

func newExportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export RUN",
		Short: "Print a run's plan and subtotals as JSON Lines",
		Long: `Print a run's plan and subtotals as JSON Lines, for nqueens audit and nqueens import.
The run need not be finished. A disputed task gets no line until it is settled.`,
		Example:           "  nqueens export 3 > q22.jsonl",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, db *database.DB, found model.Run) error {
			run, status, err := inspectRun(cmd, db, found.RunKey)
			if err != nil {
				return err
			}
			notes := cmd.ErrOrStderr()
			noteDamage(notes, status)
			if run.State != model.Done {
				fmt.Fprintf(notes, "Run %d is not done; the export has %s.\n", run.ID, formatProgress(run.Progress.TasksDone, run.Tasks()))
			}
			if status.InQuestion != "" {
				fmt.Fprintf(notes, "The export gives no total either: %s.\n", report.Printable(status.InQuestion))
			}
			return export.WriteRun(cmd.Context(), cmd.OutOrStdout(), db, run)
		}),
	}
}

// inspectRun judges what a killed count has left unjudged, and sets damaged subtotals aside.
func inspectRun(cmd *cobra.Command, db *database.DB, key model.RunKey) (run coordinator.Standing, status report.Status, err error) {
	if _, err = coordinator.Inspect(cmd.Context(), db, key); err != nil {
		return run, status, err
	}
	if run, err = coordinator.Look(cmd.Context(), db, key); err != nil {
		return run, status, err
	}
	status, err = report.RunStatus(cmd.Context(), db, key)
	return run, status, err
}
