package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// shardFlag reads --shard, and gives the zero Shard without it. An empty value,
// as an unset variable leaves in a script, must not start the whole count.
func shardFlag(cmd *cobra.Command, text string) (model.Shard, error) {
	if !cmd.Flags().Changed("shard") {
		return model.Shard{}, nil
	}
	shard, err := export.ParseShard(text)
	if err != nil {
		return shard, usageError{err}
	}
	return shard, nil
}

// countShard finishes one shard in a file of its own, and prints its export.
func countShard(cmd *cobra.Command, problem *problemFlags, plan *search.Plan, shard model.Shard, config worker.Config) (err error) {
	ctx, request := cmd.Context(), problem.request(plan)
	if request.Plan, err = shardFolder(cmd).Plan(request, shard); err != nil {
		return err
	}
	if begun, asked := request.Plan.Spec(), plan.Spec(); begun.Method != asked.Method {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shards of this count began by the %s method, so it keeps that, though --method %s should be faster.\n", begun.Method, asked.Method)
	} else if begun.DoubleCheck != asked.DoubleCheck {
		fmt.Fprintln(cmd.ErrOrStderr(), "Shards of this count began with no double check, so it stays so.")
	} else if begun.Version != asked.Version {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shards of this count began under plan version %d, so it keeps that.\n", begun.Version)
	}
	db, err := openShardStore(cmd, request.Plan.Spec(), shard)
	if err != nil {
		return err
	}
	defer db.Close()
	run, found, err := request.ShardRun(ctx, db, shard)
	if err != nil {
		return err
	}
	if run.State == model.Done {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d is already done.\n", shard.Index, shard.Count)
	} else if err := finishShard(cmd, db, run, found, config); err != nil && ctx.Err() == nil {
		return err
	}
	return printShard(cmd, db, run)
}

// printShard prints what is done even after an interrupt, since the disk may be about to vanish.
func printShard(cmd *cobra.Command, db *store.DB, run model.Run) error {
	ctx, interrupted := context.WithoutCancel(cmd.Context()), cmd.Context().Err() != nil
	if interrupted {
		if _, err := coordinator.Settle(ctx, db, run.RunKey); err != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "The export may lack the last subtotals: %v.\n", err)
		}
	}
	standing, err := coordinator.Look(ctx, db, run.RunKey)
	if err != nil {
		return err
	}
	shard := fmt.Sprintf("shard %d/%d", run.Shard.Index, run.Shard.Count)
	if standing.State != model.Done && !interrupted {
		return fmt.Errorf("%s was reopened by another process; go on with the same command", shard)
	}
	written, err := export.WriteRun(ctx, cmd.OutOrStdout(), db, standing)
	switch {
	case err != nil && cmd.Context().Err() != nil:
		return interruptedError{fmt.Sprintf("the export of %s is cut short: %v", shard, err)}
	case err == nil && standing.State != model.Done:
		return interruptedError{fmt.Sprintf("%s has %d of %s saved and exported; go on with the same command",
			shard, written.Tasks, wording.Quantity(run.Tasks(), "task"))}
	}
	return err
}

func finishShard(cmd *cobra.Command, db *store.DB, run model.Run, resumed bool, config worker.Config) (err error) {
	if resumed {
		if run, err = announceResume(cmd, db, run); err != nil {
			return err
		}
	}
	if _, err = computeRun(cmd, db, run, config); err != nil {
		return err
	}
	status, err := report.RunStatus(cmd.Context(), db, run.RunKey)
	noteDamage(cmd.ErrOrStderr(), status)
	return err
}

// openShardStore opens a shard's own file, in a folder beside the SQLite database.
func openShardStore(cmd *cobra.Command, spec search.Spec, shard model.Shard) (*store.DB, error) {
	if store.IsPostgres(databaseLocation(cmd)) && cmd.Flag("db").Changed {
		return nil, usageErrorf("a shard keeps a SQLite file of its own, so --db cannot be Postgres; load its export with nqueens import")
	}
	db, err := shardFolder(cmd).Open(cmd.Context(), spec, shard)
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d keeps its subtotals in %s.\n", shard.Index, shard.Count, db)
	}
	return db, err
}

func shardFolder(cmd *cobra.Command) local.Shards {
	beside := databaseLocation(cmd)
	if store.IsPostgres(beside) {
		beside = defaultDatabase()
	}
	return local.Shards(strings.TrimSpace(beside) + ".shards")
}
