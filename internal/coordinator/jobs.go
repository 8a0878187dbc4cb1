package coordinator

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Dispatch marks up to limit jobs of a running, queued run as being on the queue, and
// returns them: lost jobs first, then other waiting ones, then the next tasks.
func Dispatch(ctx context.Context, db *store.DB, key model.RunKey, limit int) ([]model.Job, error) {
	return take(ctx, db, key, model.Queued, limit, model.JobQueued, "")
}

// ClaimNext is like Dispatch for a local run: it gives the jobs straight to a process.
func ClaimNext(ctx context.Context, db *store.DB, key model.RunKey, process string, limit int) ([]model.Job, error) {
	return take(ctx, db, key, model.Local, limit, model.JobRunning, process)
}

func take(ctx context.Context, db *store.DB, key model.RunKey, mode model.Mode, limit int, state model.JobState, process string) (jobs []model.Job, err error) {
	_, err = lock(ctx, db, key, func(b *book) error {
		if b.Run.State != model.Running || b.Run.Mode != mode || limit <= 0 {
			return nil
		}
		if jobs, err = b.TakeWaiting(ctx, limit, state, process); err != nil {
			return err
		}
		fresh, err := b.findWork(ctx, limit-len(jobs))
		if err != nil {
			return err
		}
		jobs = append(jobs, fresh...)
		return b.OpenJobs(ctx, fresh, state, process)
	})
	if err != nil {
		return nil, err
	}
	return jobs, nil
}

// findWork moves the run's cursor on, and returns a job for each task passed
// that needs one. It gives up after a long stretch of finished tasks, so that
// the run is never locked for long.
func (b *book) findWork(ctx context.Context, limit int) (jobs []model.Job, err error) {
	const longestScan = 1 << 15
	run := &b.Run
	for span := int64(limit); len(jobs) < limit && run.Unsent() > 0; span = max(2*span, 64) {
		from := run.Shard.Below(run.NextTask)
		to := min(from+span, run.Tasks())
		s, answers, busy, err := b.history(ctx, run.Shard.Task(from), run.Shard.Task(to-1))
		if err != nil {
			return nil, err
		}
		for position := from; position < to && len(jobs) < limit; position++ {
			task := run.Shard.Task(position)
			run.NextTask = task + 1
			if _, hasJob := slices.BinarySearch(busy, task); hasJob {
				continue
			}
			if need := s.Need(answers[task]); need.Sends() {
				job := s.Job(task, answers[task], need)
				job.Attempt = 1
				jobs = append(jobs, job)
			}
		}
		if span >= longestScan {
			break
		}
	}
	return jobs, nil
}

// history reads what is stored about some tasks. Those with no answer need nothing of the company.
func (b *book) history(ctx context.Context, first, last int64) (s rules.Situation, answers map[int64][]model.Answer, busy []int64, err error) {
	stored, err := b.AnswersBetween(ctx, first, last)
	if s.Run = b.Run; err == nil && len(stored) > 0 {
		s, err = b.situationWithShares(ctx)
	}
	if err == nil {
		busy, err = b.JobsBetween(ctx, first, last)
	}
	return s, byTask(stored), busy, err
}

// Claim gives a job from the queue to a worker. It returns false if the job is
// answered, taken, not wanted now, or better left to another host. It is safe
// to repeat after an error.
func Claim(ctx context.Context, db *store.DB, run model.Run, task, round int64, worker model.Process) (model.Job, bool, error) {
	job, claimed, err := db.Claim(ctx, run, task, round, worker)
	if err != nil {
		return model.Job{}, false, err
	}
	if !claimed {
		distrusted, err := IsDistrusted(ctx, db, worker.Host)
		if distrusted {
			err = model.ErrDistrusted
		}
		return model.Job{}, false, err
	}
	if (rules.Situation{}).Suits(job, worker) {
		return job, true, nil
	}
	processes, err := db.Processes(ctx)
	if err != nil {
		return model.Job{}, false, err
	}
	takers, err := Takers(db, run, job, processes)
	if err == nil && !takers(worker) {
		return model.Job{}, false, db.Postpone(ctx, job, worker.ID, rules.PassOverPause(job))
	}
	return job, err == nil, err
}

// Takers says which of a cluster's workers may have a job, given who is at work.
func Takers(db *store.DB, run model.Run, job model.Job, processes []model.Process) (func(model.Process) bool, error) {
	plan, err := db.Plan(run)
	if err != nil {
		return nil, err
	}
	run.Mode = model.Queued // the caller's copy may be from before it was
	takers := rules.NewSituation(run, plan, processes, nil, nil).Takers(job)
	lapsed := map[string]bool{}
	for _, p := range processes {
		lapsed[p.Host] = p.Lapsed
	}
	return func(p model.Process) bool {
		p.Lapsed = lapsed[p.Host]
		return takers(p)
	}, nil
}

// Fail notes a solver's error. The job is tried again, on another host if there
// is one; after five errors its run fails.
func Fail(ctx context.Context, db *store.DB, job model.Job, worker model.Process, cause error) error {
	message := strings.ToValidUTF8(strings.ReplaceAll(cause.Error(), "\x00", ""), "?")
	_, err := lock(ctx, db, model.RunKey{ID: job.RunID}, func(b *book) error {
		failures, err := b.NoteFailure(ctx, job.Task, worker, message, rules.FailurePause)
		if failures >= rules.MostFailures {
			b.Run = rules.Fail(b.Run, fmt.Sprintf("task %d failed %d times, last on %s: %s", job.Task, failures, worker.Host, message), nil)
		}
		return err
	})
	return err
}
