package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// shardFlag reads --shard, and gives the zero Shard without it. An empty value,
// as an unset variable leaves in a script, must not start the whole count.
func shardFlag(cmd *cobra.Command, text string) (store.Shard, error) {
	if !cmd.Flags().Changed("shard") {
		return store.Shard{}, nil
	}
	shard, err := export.ParseShard(text)
	if err != nil {
		return shard, usageError{err}
	}
	return shard, nil
}

// countShard finishes one shard in a file of its own, and prints its export.
func countShard(cmd *cobra.Command, plan *search.Plan, shard store.Shard, config worker.Config) error {
	ctx := cmd.Context()
	st, err := openShardStore(cmd, plan.Spec(), shard)
	if err != nil {
		return err
	}
	defer st.Close()
	// After an upgrade, a shard goes on under the plan that it began with.
	if !cmd.Flags().Changed("plan-version") {
		runs, err := st.Runs(ctx)
		if len(runs) > 0 && runs[len(runs)-1].Spec.Version != plan.Spec().Version {
			plan, err = st.Plan(runs[len(runs)-1])
		}
		if err != nil {
			return err
		}
	}
	run, found, err := st.FindOrCreateByPlan(ctx, plan, store.Settings{Mode: store.Local, Shard: shard})
	if err != nil {
		return err
	}
	if run.State == store.Done {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d is already done.\n", shard.Index, shard.Count)
		return export.WriteRun(ctx, cmd.OutOrStdout(), st, run)
	}
	if found {
		if run, err = announceResume(cmd, st, run); err != nil {
			return err
		}
	}
	run, err = computeRun(cmd, st, run, config)
	if errors.As(err, new(interruptedError)) {
		// The usual advice, nqueens resume, would look in another database.
		return interruptedError{fmt.Sprintf("shard %d/%d has %d of %s saved; go on with the same command",
			shard.Index, shard.Count, run.Progress.TasksDone, report.Quantity(run.Tasks(), "task"))}
	}
	if err != nil {
		return err
	}
	return export.WriteRun(ctx, cmd.OutOrStdout(), st, run)
}

// openShardStore opens a shard's own file, in a folder beside the SQLite database. No two
// shards share a file, even when a batch system gives them all the same --db.
func openShardStore(cmd *cobra.Command, spec search.Spec, shard store.Shard) (*store.Store, error) {
	beside := databaseLocation(cmd)
	if store.IsPostgres(beside) {
		if cmd.Flag("db").Changed {
			return nil, usageErrorf("a shard keeps a SQLite file of its own, so --db cannot be Postgres; load its export with nqueens import")
		}
		beside = defaultDatabase()
	}
	st, err := store.Open(cmd.Context(), filepath.Join(strings.TrimSpace(beside)+".shards", shardFileName(spec, shard)), store.Options{NetworkDisk: true})
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d keeps its subtotals in %s.\n", shard.Index, shard.Count, st)
	}
	return st, err
}

// shardFileName leaves out the plan version, so that a later release finds the file. It must never change.
func shardFileName(spec search.Spec, shard store.Shard) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s %d %t", spec.Kind, spec.Queens, spec.Blocked, spec.Method, spec.TasksWanted, spec.DoubleCheck))
	return fmt.Sprintf("n%d-%x-%d-of-%d.db", spec.N, sum[:6], shard.Index, shard.Count)
}
