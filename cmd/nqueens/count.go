package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

func newCountCommand() *cobra.Command {
	var problem problemFlags
	var compute computeFlags
	var shardText string
	var asJSON, again bool
	cmd := &cobra.Command{
		Use:   "count N",
		Short: "Count the solutions for an N by N board on this machine",
		Long: `Count the solutions for an N by N board on this machine, and print the number.

Subtotals are saved as they finish. After an interruption of any kind, the same
command goes on from there. A count that had finished is counted afresh, unless
it took over ten minutes: then its stored total is printed.

` + cellsHelp,
		Example: `  nqueens count 16
  nqueens count 14 --method prefix --threads 1
  nqueens count 16 --kind distinct --double-check --json
  nqueens count 12 --queens "a1 c2" --block e5
  nqueens count --instance blocked-48.param
  nqueens count 20 --shard 3/8 > shard-3.jsonl`,
		Args:              sizeOrInstance,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withPlan(&problem, &compute, func(cmd *cobra.Command, plan *search.Plan, config worker.Config) error {
			shard, err := shardFlag(cmd, shardText)
			if err != nil {
				return err
			}
			if shard != (model.Shard{}) {
				if asJSON {
					return usageErrorf("--shard prints an export, which is JSON Lines already; leave out --json")
				}
				if again {
					return usageErrorf("--again is not for shards; to count one afresh, delete its file")
				}
				return countShard(cmd, &problem, plan, shard, config)
			}
			db, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer db.Close()
			if !again {
				if printed, err := printStoredTotal(cmd, db, problem.request(plan), asJSON); printed || err != nil {
					return err
				}
			}
			run, err := countPlan(cmd, db, &problem, plan, config)
			if err != nil {
				return err
			}
			return printResult(cmd, db, run.RunKey, asJSON)
		}),
	}
	problem.register(cmd)
	compute.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	cmd.Flags().StringVar(&shardText, "shard", "", "count only share `I/K` of the tasks, and print its export for nqueens audit")
	cmd.Flags().BoolVar(&again, "again", false, "count afresh, though a long count of this has finished")
	return cmd
}

// printStoredTotal keeps a restart policy from repeating a long count that had finished.
func printStoredTotal(cmd *cobra.Command, db *store.DB, request local.Request, asJSON bool) (printed bool, err error) {
	run, found, err := request.Finished(cmd.Context(), db)
	if err != nil || !found {
		return false, err
	}
	how := ""
	if request.Plan.Spec().DoubleCheck && !run.Spec.DoubleCheck {
		how = ", with no double check"
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Run %d has already counted this%s; to count afresh, add --again.\n", run.ID, how)
	return true, printResult(cmd, db, run.RunKey, asJSON)
}

// countPlan finishes the unfinished local run of a plan's problem, or a new one.
func countPlan(cmd *cobra.Command, db *store.DB, problem *problemFlags, plan *search.Plan, config worker.Config) (coordinator.Standing, error) {
	run, found, err := problem.request(plan).Run(cmd.Context(), db)
	if err == nil && found {
		run, err = announceResume(cmd, db, run)
	}
	switch {
	case err != nil:
		return coordinator.Standing{}, err
	case !found:
		problem.noteDoubleCheck(cmd, run)
	case run.Spec.DoubleCheck != plan.Spec().DoubleCheck:
		fmt.Fprintf(cmd.ErrOrStderr(), "It began with no double check, and stays so; to start afresh with one, first nqueens cancel %d.\n", run.ID)
	case run.Spec.Method != plan.Spec().Method:
		fmt.Fprintf(cmd.ErrOrStderr(), "It keeps its own method, %s, though --method %s should be faster; to start afresh, first nqueens cancel %d.\n",
			run.Spec.Method, plan.Spec().Method, run.ID)
	case run.Fingerprint != plan.Fingerprint():
		fmt.Fprintf(cmd.ErrOrStderr(), "It keeps its own plan (%s, version %d); to start afresh, first nqueens cancel %d.\n",
			wording.Quantity(run.Tasks(), "task"), run.Spec.Version, run.ID)
	}
	return computeRun(cmd, db, run, config)
}

func announceResume(cmd *cobra.Command, db *store.DB, run model.Run) (model.Run, error) {
	run, err := coordinator.Settle(cmd.Context(), db, run.RunKey)
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Resuming run %d (%s) with %s done.\n", run.ID, run.Spec.Problem, formatProgress(run.Progress.TasksDone, run.Tasks()))
	}
	return run, err
}
