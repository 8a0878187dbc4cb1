package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

func newSetCommand() *cobra.Command {
	var settings model.Settings
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "set RUN",
		Short: "Change a run's priority, redundancy or name",
		Long: `Change a run's priority, redundancy or name, even while it is under way.

A higher redundancy also applies to the subtotals that are stored already, and so
reopens a finished run. A lower one leaves the recounts that have been picked.`,
		Example:           "  nqueens set 3 --priority 1\n  nqueens set 3 --redundancy 0.1 --name q24",
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkSettings(&settings); err != nil {
				return err
			}
			changes := coordinator.Changes{
				Name: ifGiven(cmd, "name", settings.Name), Priority: ifGiven(cmd, "priority", settings.Priority),
				Redundancy: ifGiven(cmd, "redundancy", settings.Redundancy),
			}
			if changes == (coordinator.Changes{}) {
				return usageErrorf("set needs --priority, --redundancy or --name")
			}
			return withRun(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
				if err := setRun(cmd, db, run, changes); err != nil || !asJSON {
					return err
				}
				return printRunJSON(cmd, db, run)
			})(cmd, args)
		},
	}
	registerSettings(cmd, &settings)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	return cmd
}

func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return &value
}

func setRun(cmd *cobra.Command, db *store.DB, before model.Run, changes coordinator.Changes) error {
	if changes.Name != nil && *changes.Name != before.Name {
		if err := warnOfNamesake(cmd, db, *changes.Name); err != nil {
			return err
		}
	}
	run, err := coordinator.Set(cmd.Context(), db, before, changes)
	if err != nil {
		return err
	}
	name := "no name"
	if run.Name != "" {
		name = "the name " + wording.Printable(run.Name)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Run %d has priority %d, redundancy %g and %s.\n", run.ID, run.Priority, run.Redundancy, name)
	if before.State == model.Done && run.State != model.Done {
		next := map[model.Mode]string{model.Local: "finish it with nqueens resume", model.Queued: "follow it with nqueens wait"}[run.Mode]
		fmt.Fprintf(cmd.ErrOrStderr(), "It is reopened for the recounts; %s %d.\n", next, run.ID)
	}
	return nil
}
