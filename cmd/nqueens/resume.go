package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

func newResumeCommand() *cobra.Command {
	var compute computeFlags
	var here, onQueue, asJSON bool
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Go on with an interrupted, paused, cancelled or failed run",
		Long: `Go on with a run, keeping its subtotals.

A local run is counted in this process, and its count is printed. A queued run is
left to the cluster's workers. --local and --queue hand a run from one to the other.`,
		Example: `  nqueens resume 3
  nqueens resume 3 --queue`,
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			config, err := compute.config(cmd, workload{spec: &run.Spec, nothing: onQueue || run.Mode == model.Queued && !here})
			if err != nil {
				return err
			}
			if onQueue {
				if err := needPostgres(cmd); err != nil {
					return usageErrorf("resume --queue needs Postgres; move the run there with nqueens export and nqueens import")
				}
			}
			if run.State == model.Done {
				if run, err = coordinator.Inspect(cmd.Context(), db, run.RunKey); err != nil {
					return err
				}
			}
			if run.State == model.Done {
				fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is already done.\n", run.ID)
				return printResult(cmd, db, run.RunKey, asJSON)
			}
			if onQueue || run.Mode == model.Queued && !here {
				return resumeQueued(cmd, db, run, asJSON)
			}
			if run, err = announceResume(cmd, db, run); err != nil {
				return err
			}
			if _, err = computeRun(cmd, db, run, config); err != nil {
				return err
			}
			return printResult(cmd, db, run.RunKey, asJSON)
		}),
	}
	compute.register(cmd)
	cmd.Flags().BoolVar(&here, "local", false, "count the run in this process from now on")
	cmd.Flags().BoolVar(&onQueue, "queue", false, "leave the run to the cluster from now on")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	cmd.MarkFlagsMutuallyExclusive("local", "queue")
	return cmd
}

func resumeQueued(cmd *cobra.Command, db *store.DB, run model.Run, asJSON bool) error {
	run, err := coordinator.Resume(cmd.Context(), db, run.RunKey, model.Queued)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is queued; follow it with nqueens wait %d.\n", run.ID, run.ID)
	if !asJSON {
		return nil
	}
	return printRunJSON(cmd, db, run)
}
