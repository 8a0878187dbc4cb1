package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

func newPauseCommand() *cobra.Command {
	return newStopCommand("pause", "Start no more of a run's tasks until it is resumed", model.Paused)
}

func newCancelCommand() *cobra.Command {
	return newStopCommand("cancel", "Stop a run and its tasks under way, keeping its subtotals", model.Cancelled)
}

func newStopCommand(name, short string, state model.State) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               name + " RUN",
		Short:             short,
		Example:           "  nqueens " + name + " 3",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			run, err := coordinator.Stop(cmd.Context(), db, run.RunKey, state)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is %s; go on with nqueens resume %[1]d.\n", run.ID, run.State)
			if !asJSON {
				return nil
			}
			return printRunJSON(cmd, db, run)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	return cmd
}

func newDeleteCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:               "delete RUN",
		Short:             "Delete a run and its subtotals for good",
		Example:           "  nqueens delete 3",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			if work := coordinator.Worth(db, run); work > time.Hour.Seconds() && !force {
				return fmt.Errorf("run %d (%s) holds work worth %s of CPU time; add --force to delete it", run.ID, run.Spec.Problem, wording.Seconds(work))
			}
			err := db.Delete(cmd.Context(), run.ID)
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is deleted.\n", run.ID)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "delete it even if its work would take a core more than an hour")
	return cmd
}
