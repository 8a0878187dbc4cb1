package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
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
		RunE: withRunToRead(func(cmd *cobra.Command, db *store.DB, found model.Run) error {
			run, err := coordinator.Look(cmd.Context(), db, found.RunKey)
			if err != nil {
				return err
			}
			written, err := export.WriteRun(cmd.Context(), cmd.OutOrStdout(), db, run)
			if err != nil {
				return err
			}
			notes := cmd.ErrOrStderr()
			for _, a := range written.Damaged[:min(len(written.Damaged), mostShown)] {
				fmt.Fprintf(notes, "Run %d: the stored subtotal of task %d from %s is damaged, and is left out; nqueens resume %[1]d counts it again.\n",
					run.ID, a.Task, wording.Printable(a.Host))
			}
			if run.State != model.Done || written.Tasks < run.Tasks() {
				fmt.Fprintf(notes, "Run %d is not done; the export has %s.\n", run.ID, formatProgress(written.Tasks, run.Tasks()))
			}
			if doubt := report.Summarize(run).InQuestion; doubt != "" {
				fmt.Fprintf(notes, "The export gives no total either: %s.\n", wording.Printable(doubt))
			}
			return nil
		}),
	}
}
