package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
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
	ctx := cmd.Context()
	// The shards of one count must share a plan, so they follow any that began by the other method.
	if other, exists := problem.passedOver(plan); exists && shardsBegun(cmd, other, shard) && !shardBegun(cmd, plan.Spec(), shard) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shards of this count began by the %s method, so it keeps that, though --method %s should be faster.\n",
			other.Method, plan.Spec().Method)
		if plan, err = search.NewPlan(other); err != nil {
			return err
		}
	}
	db, err := openShardStore(cmd, plan.Spec(), shard)
	if err != nil {
		return err
	}
	defer db.Close()
	// After an upgrade, a shard goes on under the plan that it began with.
	if !cmd.Flags().Changed("plan-version") {
		runs, err := db.Runs(ctx)
		if len(runs) > 0 && runs[len(runs)-1].Spec.Version != plan.Spec().Version {
			plan, err = db.Plan(runs[len(runs)-1])
		}
		if err != nil {
			return err
		}
	}
	run, found, err := coordinator.FindByPlan(ctx, db, plan, model.Settings{Mode: model.Local, Shard: shard})
	if err == nil && run.State == model.Done {
		run, err = coordinator.Inspect(ctx, db, run.RunKey)
	}
	if err != nil {
		return err
	}
	if run.State == model.Done {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d is already done.\n", shard.Index, shard.Count)
	} else if err := finishShard(cmd, db, run, found, config); err != nil {
		return err
	}
	standing, err := coordinator.Look(ctx, db, run.RunKey)
	if err != nil {
		return err
	}
	if standing.State != model.Done {
		return fmt.Errorf("shard %d/%d was reopened by another process; go on with the same command", shard.Index, shard.Count)
	}
	_, err = export.WriteRun(ctx, cmd.OutOrStdout(), db, standing)
	return err
}

func finishShard(cmd *cobra.Command, db *store.DB, run model.Run, resumed bool, config worker.Config) (err error) {
	if resumed {
		if run, err = announceResume(cmd, db, run); err != nil {
			return err
		}
	}
	after, err := computeRun(cmd, db, run, config)
	if errors.As(err, new(interruptedError)) {
		// The usual advice, nqueens resume, would look in another database.
		return interruptedError{fmt.Sprintf("shard %d/%d has %d of %s saved; go on with the same command",
			run.Shard.Index, run.Shard.Count, after.Progress.TasksDone, report.Quantity(run.Tasks(), "task"))}
	}
	if err != nil {
		return err
	}
	status, err := report.RunStatus(cmd.Context(), db, run.RunKey)
	noteDamage(cmd.ErrOrStderr(), status)
	return err
}

// openShardStore opens a shard's own file, in a folder beside the SQLite database. No two
// shards share a file, even when a batch system gives them all the same --db.
func openShardStore(cmd *cobra.Command, spec search.Spec, shard model.Shard) (*store.DB, error) {
	if store.IsPostgres(databaseLocation(cmd)) && cmd.Flag("db").Changed {
		return nil, usageErrorf("a shard keeps a SQLite file of its own, so --db cannot be Postgres; load its export with nqueens import")
	}
	db, err := store.Open(cmd.Context(), filepath.Join(shardFolder(cmd), shardFileName(spec, shard)), store.Options{})
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d keeps its subtotals in %s.\n", shard.Index, shard.Count, db)
	}
	return db, err
}

func shardFolder(cmd *cobra.Command) string {
	beside := databaseLocation(cmd)
	if store.IsPostgres(beside) {
		beside = defaultDatabase()
	}
	return strings.TrimSpace(beside) + ".shards"
}

func shardBegun(cmd *cobra.Command, spec search.Spec, shard model.Shard) bool {
	_, err := os.Stat(filepath.Join(shardFolder(cmd), shardFileName(spec, shard)))
	return err == nil
}

// shardsBegun reports whether any shard of a count has a file.
func shardsBegun(cmd *cobra.Command, spec search.Spec, shard model.Shard) bool {
	pattern := strings.Replace(shardFileName(spec, shard), fmt.Sprintf("-%d-of-", shard.Index), "-*-of-", 1)
	files, _ := fs.Glob(os.DirFS(shardFolder(cmd)), pattern) // it fails only for a malformed pattern
	return len(files) > 0
}

// shardFileName leaves out the plan version, so that a later release finds the file. It must never change.
func shardFileName(spec search.Spec, shard model.Shard) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s %d %t", spec.Kind, spec.Queens, spec.Blocked, spec.Method, spec.TasksWanted, spec.DoubleCheck))
	return fmt.Sprintf("n%d-%x-%d-of-%d.db", spec.N, sum[:6], shard.Index, shard.Count)
}
