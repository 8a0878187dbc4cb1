package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nqueens/nqueens/search"
)

// ErrNoRun means that a run does not exist, or no longer does.
var ErrNoRun = errors.New("no such run")

// CreateRun stores a new run in the state Running.
func (s *Store) CreateRun(ctx context.Context, plan *search.Plan, settings Settings) (Run, error) {
	run, err := s.insertRun(ctx, plan, settings)
	if err == nil {
		s.plans.Add(run.UID, plan)
	}
	return run, err
}

// FindOrCreateRun returns the newest run of the same mode, problem, method,
// double check and shard that is neither done nor cancelled, or else creates
// one. A run that is found keeps its own plan.
func (s *Store) FindOrCreateRun(ctx context.Context, plan *search.Plan, settings Settings) (run Run, found bool, err error) {
	err = s.transact(ctx, func(tx session) error {
		if _, err := tx.exec(ctx, tx.serialize); err != nil {
			return err
		}
		runs, err := tx.runsWhere(ctx, "question = $1 AND mode = $2 AND state NOT IN ('done', 'cancelled')",
			question(plan.Spec(), settings.Shard), settings.Mode)
		if err != nil {
			return err
		}
		if found = len(runs) > 0; found {
			run = runs[len(runs)-1]
			return nil
		}
		run, err = tx.insertRun(ctx, plan, settings)
		return err
	})
	if err == nil && !found {
		s.plans.Add(run.UID, plan)
	}
	return run, found, err
}

func (s session) insertRun(ctx context.Context, plan *search.Plan, settings Settings) (Run, error) {
	shard := settings.Shard
	switch {
	case settings.Mode != Local && settings.Mode != Queued:
		return Run{}, fmt.Errorf("a run is local or queued, not %q", settings.Mode)
	case shard != Shard{} && (shard.Index < 1 || shard.Index > shard.Count):
		return Run{}, fmt.Errorf("there is no shard %d of %d", shard.Index, shard.Count)
	case !(settings.Redundancy >= 0 && settings.Redundancy <= 1):
		return Run{}, fmt.Errorf("redundancy must be from 0 to 1, not %v", settings.Redundancy)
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
		return Run{}, err
	}
	return runs[0], nil
}

// question identifies what a run asks, leaving out how the work is cut up.
func question(spec search.Spec, shard Shard) string {
	queens, _ := json.Marshal(spec.Queens)
	blocked, _ := json.Marshal(spec.Blocked)
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %s %s %t %d/%d",
		spec.N, spec.Kind, queens, blocked, spec.Method, spec.DoubleCheck, shard.Index, shard.Count))
	return hex.EncodeToString(sum[:])
}

func (s session) runsWhere(ctx context.Context, condition string, args ...any) ([]Run, error) {
	return collect(ctx, s, runFields, "SELECT "+runColumns+" FROM runs WHERE "+condition+" ORDER BY id", args...)
}

// Run returns a run by its ID, or ErrNoRun.
func (s *Store) Run(ctx context.Context, id int64) (Run, error) {
	runs, err := s.runsWhere(ctx, "id = $1", id)
	return onlyRun(runs, err, id)
}

// RunByUID returns a run by its random identifier, or ErrNoRun.
func (s *Store) RunByUID(ctx context.Context, uid string) (Run, error) {
	runs, err := s.runsWhere(ctx, "uid = $1", uid)
	return onlyRun(runs, err, uid)
}

func onlyRun[Key int64 | string](runs []Run, err error, key Key) (Run, error) {
	if err != nil {
		return Run{}, err
	}
	if len(runs) == 0 {
		return Run{}, fmt.Errorf("%w: %v", ErrNoRun, key)
	}
	return runs[0], nil
}

// Runs lists every run, oldest first.
func (s *Store) Runs(ctx context.Context) ([]Run, error) { return s.runsWhere(ctx, "true") }

// OpenRuns lists the runs that are running or paused, oldest first.
func (s *Store) OpenRuns(ctx context.Context) ([]Run, error) {
	return s.runsWhere(ctx, "state IN ('running', 'paused')")
}

// Pause stops new tasks of a run from starting.
func (s *Store) Pause(ctx context.Context, id int64) (Run, error) {
	return s.stop(ctx, id, Paused)
}

// Cancel stops a run, tasks under way included, and keeps its answers.
func (s *Store) Cancel(ctx context.Context, id int64) (Run, error) {
	return s.stop(ctx, id, Cancelled)
}

func (s *Store) stop(ctx context.Context, id int64, state State) (Run, error) {
	return s.Update(ctx, id, func(l *Ledger) error {
		if l.Run.State == Done {
			return fmt.Errorf("run %d is already done", id)
		}
		l.Run.State, l.Run.Failure = state, ""
		return nil
	})
}

// Resume sets a run going in the given mode, with all its answers and a clean
// record of failures. A run that is done only changes its mode.
func (s *Store) Resume(ctx context.Context, id int64, mode Mode) (Run, error) {
	return s.Update(ctx, id, func(l *Ledger) error {
		if l.Run.Mode != mode {
			l.Run.Mode = mode
			if _, err := l.exec(ctx, "UPDATE jobs SET state = 'waiting', process = '' WHERE run_id = $1", id); err != nil {
				return err
			}
		}
		if l.Run.State == Done {
			return nil
		}
		l.Run.Progress.ResumedAt, l.Run.Progress.SecondsLeft = l.Now, 0
		if l.Run.State == Running {
			return nil
		}
		if l.Run.State == Failed {
			l.Rewind(0)
		}
		l.Run.State, l.Run.Failure = Running, ""
		_, err := l.exec(ctx, `UPDATE jobs SET failures = 0, failure = '', failed_on = '', not_before = 0
			WHERE run_id = $1 AND failures > 0`, id)
		return err
	})
}

// Delete removes a run and all its answers.
func (s *Store) Delete(ctx context.Context, id int64) error {
	deleted, err := s.exec(ctx, "DELETE FROM runs WHERE id = $1", id)
	if err == nil && deleted == 0 {
		return fmt.Errorf("%w: %d", ErrNoRun, id)
	}
	return err
}
