package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

func newImportCommand() *cobra.Command {
	var into, shardText string
	var redundancy float64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load exports into a run, to finish it here",
		Long: `Load exports into the run that has their plan, or into a new one, and print its ID.

The run gets all that the files say, so their order and repeats do not matter. They need not
cover every task, but if they are malformed nothing is loaded. A count that does not match
its checksum is named and left out. Subtotals that differ become a dispute.
A new run on Postgres is queued for the cluster. A FILE of - is standard input.`,
		Example: `  nqueens import shard-*.jsonl
  nqueens import laptop.jsonl --shard 3/8`,
		Args: someArguments(someExports),
		RunE: func(cmd *cobra.Command, args []string) error {
			shard, err := shardFlag(cmd, shardText)
			if err != nil {
				return err
			}
			if err := checkRedundancy(redundancy); err != nil {
				return err
			}
			ledger, err := readExports(cmd, args)
			if err != nil {
				return err
			}
			if printFindings(cmd.ErrOrStderr(), ledger.Findings); !ledger.Findings.OnlyDamage() {
				return errors.New("nothing was imported")
			}
			var db *store.DB
			if shard == (model.Shard{}) {
				db, err = openStore(cmd)
			} else {
				db, err = openShardStore(cmd, ledger.Plan.Spec(), shard)
			}
			if err != nil {
				return err
			}
			defer db.Close()
			run, err := importLedger(cmd, db, ledger, into, shard, redundancy)
			if err != nil {
				return err
			}
			if err = printImported(cmd, db, run, asJSON); err == nil && len(ledger.Findings.Listed) > 0 {
				return errors.New("the damaged lines were left out, and their tasks are counted again when the run goes on")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&into, "run", "", "load into this `RUN`, where several have the plan")
	cmd.Flags().StringVar(&shardText, "shard", "", "load the tasks of shard `I/K` into its own file, so that count --shard skips them")
	cmd.Flags().Float64Var(&redundancy, "redundancy", 0, "count at least this `FRACTION` of each host's subtotals in the run again")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	cmd.MarkFlagsMutuallyExclusive("run", "shard")
	return cmd
}

func importLedger(cmd *cobra.Command, db *store.DB, ledger *export.Ledger, into string, shard model.Shard, redundancy float64) (model.Run, error) {
	ctx, bar := cmd.Context(), newProgressBar(cmd.ErrOrStderr())
	files := local.Import{
		Ledger: ledger, Settings: model.Settings{Mode: model.Local, Shard: shard, Redundancy: redundancy},
		Created:  func(run model.Run) error { return noteSecondRun(cmd, db, run) },
		Progress: func(done int64) { bar.draw(min(done, ledger.Tasks), ledger.Tasks, 0) },
	}
	if shard == (model.Shard{}) && store.IsPostgres(namedDatabase(cmd)) {
		files.Mode = model.Queued
	}
	if cmd.Flags().Changed("run") {
		run, err := findRun(ctx, db, into)
		if err != nil {
			return run, err
		}
		files.Into = &run
	}
	run, added, err := files.Load(ctx, db)
	if bar.clear(); ctx.Err() != nil {
		return run, interruptedError{"the same command loads the rest"}
	} else if err != nil {
		return run, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Imported %s into run %d (%s), which has %s done.\n",
		wording.Quantity(added, "new subtotal"), run.ID, run.Spec.Problem, formatProgress(run.Progress.TasksDone, run.Tasks()))
	return run, noteDistrusted(cmd, db, ledger)
}

func noteDistrusted(cmd *cobra.Command, db *store.DB, ledger *export.Ledger) error {
	bars, err := db.Bars(cmd.Context())
	for _, bar := range bars {
		if ledger.HasHost(bar.Host) {
			fmt.Fprintf(cmd.ErrOrStderr(), "Host %s is distrusted, so its subtotals are kept but not used; nqueens workers trust --restore brings them in.\n", wording.Printable(bar.Host))
		}
	}
	return err
}

func noteSecondRun(cmd *cobra.Command, db *store.DB, run model.Run) error {
	twins, err := db.Twins(cmd.Context(), run.Spec.Problem)
	if len(twins) > 1 && run.Shard == (model.Shard{}) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Starting run %d, a second run of this problem: run %d has another plan (%s, %s), so their subtotals cannot be joined.\n",
			run.ID, twins[0].ID, twins[0].Spec.Method, wording.Quantity(twins[0].Tasks(), "task"))
	}
	return err
}

// printImported prints the run's ID and what to do next. It fails if the run now holds a wrong subtotal.
func printImported(cmd *cobra.Command, db *store.DB, run model.Run, asJSON bool) error {
	status, err := report.RunStatus(cmd.Context(), db, run.RunKey)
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
		next = fmt.Sprintf("nqueens count %d --shard %s and the run's flags", status.N, status.Shard)
	case status.Mode == model.Queued && status.State == model.Running:
		next = fmt.Sprintf("the cluster (nqueens wait %d), or here with nqueens resume %[1]d --local", run.ID)
	}
	switch {
	case err != nil:
		return err
	case len(status.Disputes) > 0 && !status.Disputes[0].Settled:
		return fmt.Errorf("conflict: the counts of task %d differ, and all are kept; settle every dispute with %s", status.Disputes[0].Task, next)
	case status.Rechecking && len(run.Rivals) == 0:
		return fmt.Errorf("the subtotals do not add up; count them again with %s", next)
	case status.InQuestion != "" && status.State == model.Done:
		return inQuestion(status.Run)
	case status.Differs():
		return disagreement(status.Run)
	case status.Count != "":
		fmt.Fprintf(cmd.ErrOrStderr(), "The count is %s.\n", status.Count)
	case status.InQuestion != "":
		fmt.Fprintf(cmd.ErrOrStderr(), "There is no total yet: %s. Finish it with %s.\n", wording.Printable(status.InQuestion), next)
	case status.State != model.Done && status.TasksDone == status.Tasks:
		fmt.Fprintf(cmd.ErrOrStderr(), "Some subtotals are to be counted again first. Finish it with %s.\n", next)
	case status.State != model.Done:
		fmt.Fprintf(cmd.ErrOrStderr(), "Finish it with %s.\n", next)
	}
	return nil
}
