package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

func newImportCommand() *cobra.Command {
	var into, shardText string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load exports into a run, to finish it here",
		Long: `Load exports into the run that has their plan, or into a new one, and print its ID.

The files need not cover every task, but if they are damaged or contradict each other,
nothing is loaded. A subtotal that differs from a stored one becomes a dispute.
A new run on Postgres is queued for the cluster. A FILE of - is standard input.`,
		Example: `  nqueens import shard-*.jsonl
  nqueens import laptop.jsonl --shard 3/8`,
		Args: someArguments(someExports),
		RunE: func(cmd *cobra.Command, args []string) error {
			shard, err := shardFlag(cmd, shardText)
			if err != nil {
				return err
			}
			ledger, err := readExports(cmd, args)
			if err != nil {
				return err
			}
			if len(ledger.Findings.Listed) > 0 {
				printFindings(cmd.ErrOrStderr(), ledger.Findings)
				return errors.New("nothing was imported")
			}
			var st *store.Store
			if shard == (store.Shard{}) {
				st, err = openStore(cmd)
			} else {
				st, err = openShardStore(cmd, ledger.Plan.Spec(), shard)
			}
			if err != nil {
				return err
			}
			defer st.Close()
			run, err := importLedger(cmd, st, ledger, into, shard)
			if err != nil {
				return err
			}
			return printImported(cmd, st, run, asJSON)
		},
	}
	cmd.Flags().StringVar(&into, "run", "", "load into this `RUN`, where several have the plan")
	cmd.Flags().StringVar(&shardText, "shard", "", "load the tasks of shard `I/K` into its own file, so that count --shard skips them")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	cmd.MarkFlagsMutuallyExclusive("run", "shard")
	return cmd
}

func importLedger(cmd *cobra.Command, st *store.Store, ledger *export.Ledger, into string, shard store.Shard) (run store.Run, err error) {
	ctx, found := cmd.Context(), true
	settings := store.Settings{Mode: store.Local, Shard: shard}
	if shard == (store.Shard{}) && store.IsPostgres(namedDatabase(cmd)) {
		settings.Mode = store.Queued
	}
	if cmd.Flags().Changed("run") {
		run, err = findRun(ctx, st, into)
	} else {
		run, found, err = st.FindOrCreateByPlan(ctx, ledger.Plan, settings)
	}
	// A scheduler would otherwise send out the tasks that are about to be loaded.
	hold := err == nil && !found && run.Mode == store.Queued
	if hold {
		_, err = st.Pause(ctx, run.ID)
	}
	if err != nil {
		return run, err
	}

	bar := newProgressBar(cmd.ErrOrStderr())
	added, err := ledger.Import(ctx, st, run, func(done int64) { bar.draw(done, ledger.Tasks, 0) })
	bar.clear()
	if ctx.Err() != nil {
		return run, interruptedError{"the same command loads the rest"}
	}
	if err == nil && hold {
		_, err = st.Resume(ctx, run.ID, run.Mode)
	}
	if err != nil {
		return run, err
	}
	if run, err = aggregator.Settle(ctx, st, run.ID); err != nil {
		return run, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Imported %s into run %d (%s), which has %s done.\n",
		report.Quantity(added, "new subtotal"), run.ID, run.Spec.Problem, formatProgress(run.Progress.TasksDone, run.Tasks()))
	return run, nil
}

// printImported prints the run's ID and what to do next. It fails if the run now holds a wrong subtotal.
func printImported(cmd *cobra.Command, st *store.Store, run store.Run, asJSON bool) error {
	status, err := report.RunStatus(cmd.Context(), st, run.ID)
	if err != nil {
		return err
	}
	if asJSON {
		err = printJSON(cmd.OutOrStdout(), status)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), run.ID)
	}
	next := fmt.Sprintf("nqueens resume %d", run.ID)
	switch {
	case status.Shard != "":
		next = fmt.Sprintf("nqueens count %d --shard %s and the run's flags", run.Spec.N, status.Shard)
	case run.Mode == store.Queued && run.State == store.Running:
		next = fmt.Sprintf("the cluster (nqueens wait %d), or here with nqueens resume %[1]d --local", run.ID)
	}
	switch {
	case err != nil:
		return err
	case len(status.Disputes) > 0 && !status.Disputes[0].Settled:
		return fmt.Errorf("conflict: the counts of task %d differ, and all are kept; settle every dispute with %s", status.Disputes[0].Task, next)
	case status.Rechecking:
		return fmt.Errorf("the subtotals do not add up; count them again with %s", next)
	case status.Agrees != nil && !*status.Agrees:
		return disagreement(run.ID, status.Count, status.Published)
	case status.Count != "":
		fmt.Fprintf(cmd.ErrOrStderr(), "The count is %s.\n", status.Count)
	case run.State != store.Done:
		fmt.Fprintf(cmd.ErrOrStderr(), "Finish it with %s.\n", next)
	}
	return nil
}
