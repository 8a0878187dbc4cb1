package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const runColumns = `id, uid, mode, shard_index, shard_count, name, priority, redundancy, spec, fingerprint, plan_tasks, state,
	failure, total, total_checksum, tasks_confirmed, progress, rechecking, created_at, finished_at, next_task, reviewed, stuck_among,
	former_total, passes, caveats`

func runFields(r *model.Run) []any {
	return []any{
		&r.ID, &r.UID, &r.Mode, &r.Shard.Index, &r.Shard.Count, &r.Name, &r.Priority, &r.Redundancy, asJSON(&r.Spec), &r.Fingerprint,
		&r.PlanTasks, &r.State, &r.Failure, count{&r.Total}, &r.TotalChecksum, &r.TasksConfirmed, asJSON(&r.Progress), &r.Rechecking,
		millis{&r.CreatedAt}, millis{&r.FinishedAt}, &r.NextTask, &r.Reviewed, asJSON(&r.StuckAmong), count{&r.FormerTotal},
		asJSON(&r.Passes), asJSON(&r.Caveats),
	}
}

// CreateRun stores a new run in the state Running.
func (s *DB) CreateRun(ctx context.Context, plan *search.Plan, settings model.Settings) (model.Run, error) {
	run, err := s.insertRun(ctx, plan, settings)
	if err == nil {
		s.plans.Add(run.UID, plan)
	}
	return run, err
}

// FindOrCreateRun offers choose the runs of the same problem, method, double check and shard,
// oldest first. If it takes none, a run is created. Two callers never both create one.
func (s *DB) FindOrCreateRun(ctx context.Context, plan *search.Plan, settings model.Settings, choose func([]model.Run) (model.Run, bool)) (run model.Run, found bool, err error) {
	err = s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, tx.serialize); err != nil {
			return err
		}
		runs, err := tx.runsWhere(ctx, "question = $1", question(plan.Spec(), settings.Shard))
		if run, found = choose(runs); err == nil && !found {
			run, err = tx.insertRun(ctx, plan, settings)
		}
		return err
	})
	if err == nil && run.Fingerprint == plan.Fingerprint() {
		s.plans.Add(run.UID, plan)
	}
	return run, found, err
}

func (s session) insertRun(ctx context.Context, plan *search.Plan, settings model.Settings) (model.Run, error) {
	shard := settings.Shard
	switch {
	case settings.Mode != model.Local && settings.Mode != model.Queued:
		return model.Run{}, fmt.Errorf("a run is local or queued, not %q", settings.Mode)
	case shard != model.Shard{} && (shard.Index < 1 || shard.Index > shard.Count):
		return model.Run{}, fmt.Errorf("there is no shard %d of %d", shard.Index, shard.Count)
	case !(settings.Redundancy >= 0 && settings.Redundancy <= 1):
		return model.Run{}, fmt.Errorf("redundancy must be from 0 to 1, not %v", settings.Redundancy)
	}
	spec := plan.Spec()
	runs, err := collect(ctx, s, runFields, `
		INSERT INTO runs (uid, question, spec, fingerprint, plan_tasks, shard_index, shard_count,
			name, priority, redundancy, mode, state, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'running', {now})
		RETURNING `+runColumns,
		rand.Text(), question(spec, shard), asJSON(&spec), plan.Fingerprint(), plan.Tasks(), shard.Index, shard.Count,
		settings.Name, settings.Priority, settings.Redundancy, settings.Mode)
	if err != nil {
		return model.Run{}, err
	}
	return runs[0], nil
}

// question identifies what a run asks, leaving out how the work is cut up.
func question(spec search.Spec, shard model.Shard) string {
	queens, _ := json.Marshal(spec.Queens)
	blocked, _ := json.Marshal(spec.Blocked)
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s %s %t %d/%d",
		spec.N, spec.Kind, queens, blocked, spec.Method, spec.DoubleCheck, shard.Index, shard.Count))
	return hex.EncodeToString(sum[:])
}

func (s session) runsWhere(ctx context.Context, condition string, args ...any) ([]model.Run, error) {
	return collect(ctx, s, runFields, "SELECT "+runColumns+" FROM runs WHERE "+condition+" ORDER BY id", args...)
}

const byKey = "id = $1 AND $2 IN (uid, '')"

// Run returns a run, or ErrNoRun.
func (s *DB) Run(ctx context.Context, key model.RunKey) (model.Run, error) {
	runs, err := s.runsWhere(ctx, byKey, key.ID, key.UID)
	return onlyRun(runs, err, key.ID)
}

// RunByUID returns a run by its random identifier, or ErrNoRun.
func (s *DB) RunByUID(ctx context.Context, uid string) (model.Run, error) {
	runs, err := s.runsWhere(ctx, "uid = $1", uid)
	return onlyRun(runs, err, uid)
}

func onlyRun[Key int64 | string](runs []model.Run, err error, key Key) (model.Run, error) {
	if err != nil {
		return model.Run{}, err
	}
	if len(runs) == 0 {
		return model.Run{}, fmt.Errorf("%w: %v", model.ErrNoRun, key)
	}
	return runs[0], nil
}

// Runs lists every run, oldest first.
func (s *DB) Runs(ctx context.Context) ([]model.Run, error) { return s.runsWhere(ctx, "true") }

// OpenRuns lists the runs that are running or paused, oldest first.
func (s *DB) OpenRuns(ctx context.Context) ([]model.Run, error) {
	return s.runsWhere(ctx, "state IN ('running', 'paused')")
}

// Twins lists the runs of a whole problem, by any method and with or without a double check.
func (s *DB) Twins(ctx context.Context, problem search.Problem) ([]model.Run, error) {
	var questions table
	for _, method := range search.Methods() {
		for _, doubleCheck := range []bool{false, true} {
			questions.add(question(search.Spec{Problem: problem, Method: method, DoubleCheck: doubleCheck}, model.Shard{}))
		}
	}
	return s.runsWhere(ctx, "question IN (SELECT value->>0 FROM {rows})", asJSON(&questions))
}

// StuckRuns lists the runs that failed for want of another host.
func (s *DB) StuckRuns(ctx context.Context) ([]model.Run, error) {
	return s.runsWhere(ctx, "state = 'failed' AND stuck_among <> 'null'")
}

// OutdatedRuns lists the runs whose answers must all be judged again.
func (s *DB) OutdatedRuns(ctx context.Context) ([]model.Run, error) {
	return s.runsWhere(ctx, `caveats LIKE '%"outdated":true%'`)
}

// Delete removes a run and all its answers.
func (s *DB) Delete(ctx context.Context, id int64) error {
	deleted, err := s.patient().exec(ctx, "DELETE FROM runs WHERE id = $1", id)
	if err == nil && deleted == 0 {
		return fmt.Errorf("%w: %d", model.ErrNoRun, id)
	}
	return err
}

// ProblemKey is equal for runs that Twins would list together.
func ProblemKey(run model.Run) string {
	return question(search.Spec{Problem: run.Spec.Problem}, run.Shard)
}
