package local

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Shards is a folder with a database for each shard. No two shards share a file, even when
// a batch system gives them all the same folder.
type Shards string

// Open opens a shard's database.
func (s Shards) Open(ctx context.Context, spec search.Spec, shard model.Shard) (*store.DB, error) {
	return store.Open(ctx, filepath.Join(string(s), shardFileName(spec, shard)), store.Options{})
}

// Plan is the one that answers a request. The shards of one count must share it, so they follow any that have begun.
func (s Shards) Plan(request Request, shard model.Shard) (*search.Plan, error) {
	for _, index := range []string{fmt.Sprint(shard.Index), "*"} {
		for _, spec := range request.shardSpecs() {
			pattern := strings.Replace(shardFileName(spec, shard), fmt.Sprintf("-%d-of-", shard.Index), "-"+index+"-of-", 1)
			// It fails only for a malformed pattern.
			if files, _ := fs.Glob(os.DirFS(string(s)), pattern); len(files) > 0 {
				return search.NewPlan(spec)
			}
		}
	}
	return request.Plan, nil
}

// lastUnrolled is the newest plan version without the rolled board.
const lastUnrolled = 2

// shardSpecs has those that would answer the request. Unless it names a version, each may be rolled or not.
func (r Request) shardSpecs() []search.Spec {
	specs := r.specs()
	if r.Version != 0 {
		return specs
	}
	for _, spec := range specs {
		if spec.Version > lastUnrolled {
			spec.Version = lastUnrolled
		} else {
			spec.Version = lastUnrolled + 1
		}
		specs = append(specs, spec)
	}
	return specs
}

// shardFileName must never change, so that a later release finds the file. Of the plan version it shows only whether the
// board is rolled, which a shard must learn from its neighbours without opening their files.
func shardFileName(spec search.Spec, shard model.Shard) string {
	question := fmt.Appendf(nil, "%s %d %d %s %d %t", spec.Kind, spec.Queens, spec.Blocked, spec.Method, spec.TasksWanted, spec.DoubleCheck)
	if spec.Version > lastUnrolled {
		question = append(question, " rolled"...)
	}
	sum := sha256.Sum256(question)
	return fmt.Sprintf("n%d-%x-%d-of-%d.db", spec.N, sum[:6], shard.Index, shard.Count)
}

// ShardRun finds or creates the run in a shard's database. One that is done has had its answers checked for damage.
func (r Request) ShardRun(ctx context.Context, db *store.DB, shard model.Shard) (run model.Run, found bool, err error) {
	runs, err := db.Runs(ctx)
	// After an upgrade, a shard goes on under the plan that it began with.
	if last := len(runs) - 1; r.Version == 0 && last >= 0 && runs[last].Spec.Version != r.Plan.Spec().Version {
		r.Plan, err = db.Plan(runs[last])
	}
	if err == nil {
		run, found, err = coordinator.FindByPlan(ctx, db, r.Plan, model.Settings{Mode: model.Local, Shard: shard})
	}
	if err == nil && run.State == model.Done {
		run, err = coordinator.Inspect(ctx, db, run.RunKey)
	}
	return run, found, err
}
