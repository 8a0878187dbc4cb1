package main

import (
	"fmt"

	"github.com/spf13/cobra"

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
		RunE: withRun(func(cmd *cobra.Command, st *store.Store, run store.Run) error {
			config, err := compute.config()
			if err != nil {
				return err
			}
			if onQueue {
				if err := needPostgres(cmd); err != nil {
					return usageErrorf("resume --queue needs Postgres; move the run there with nqueens export and nqueens import")
				}
			}
			if run.State == store.Done {
				fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is already done.\n", run.ID)
				return printResult(cmd, st, run, asJSON)
			}
			if onQueue || run.Mode == store.Queued && !here {
				return resumeQueued(cmd, st, run, asJSON)
			}
			if run, err = announceResume(cmd, st, run); err != nil {
				return err
			}
			if run, err = computeRun(cmd, st, run, config); err != nil {
				return err
			}
			return printResult(cmd, st, run, asJSON)
		}),
	}
	compute.register(cmd)
	cmd.Flags().BoolVar(&here, "local", false, "count the run in this process from now on")
	cmd.Flags().BoolVar(&onQueue, "queue", false, "leave the run to the cluster from now on")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	cmd.MarkFlagsMutuallyExclusive("local", "queue")
	return cmd
}

func resumeQueued(cmd *cobra.Command, st *store.Store, run store.Run, asJSON bool) error {
	run, err := st.Resume(cmd.Context(), run.ID, store.Queued)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is queued; follow it with nqueens wait %d.\n", run.ID, run.ID)
	if !asJSON {
		return nil
	}
	return printRunJSON(cmd, st, run)
}
