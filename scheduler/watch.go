package scheduler

import (
	"context"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
)

// offQueueLimit is three of the intervals at which a worker's queue client reports to Redis.
const offQueueLimit = 15 * time.Second

// watch finds the direct workers that beat but do no work. It goes by this process's clock,
// which is never stepped. A new leader starts afresh.
type watch struct {
	missing map[string]time.Time // since when each worker has not been seen in Redis
	claims  map[claimKey]time.Time
	// stuckAt has the tasks that each stuck worker had done when it was found so.
	stuckAt map[string]int64
	// overdue counts the times that a task was. Each doubles its period, so that a long one is finished in the end.
	overdue map[taskKey]int
}

type taskKey struct{ run, task int64 }

type claimKey struct {
	taskKey
	round, attempt int64
}

func newWatch() watch { return watch{stuckAt: map[string]int64{}, overdue: map[taskKey]int{}} }

func (s *Scheduler) watchWorkers(ctx context.Context, runs []model.Run, processes []model.Process) error {
	workers := map[string]model.Process{}
	for _, p := range processes {
		if p.Role == model.RoleWorker && p.Live && p.Token == "" {
			workers[p.ID] = p
		}
	}
	s.findOffQueue(ctx, workers)
	if err := s.findStuck(ctx, runs, workers); err != nil {
		return err
	}
	for _, p := range workers {
		finding := s.watch.finding(p)
		if finding == p.Finding {
			continue
		}
		if finding != "" {
			s.log.Warn("a worker beats but does no work; see nqueens workers", "host", p.Host, "pid", p.PID, "finding", finding)
		}
		if err := s.db.SetFinding(ctx, p.ID, finding); err != nil {
			return err
		}
	}
	return nil
}

func (w *watch) finding(p model.Process) model.Finding {
	if _, known := w.stuckAt[p.ID]; !known && p.Finding == model.Stuck { // by an earlier leader
		w.stuckAt[p.ID] = p.TasksDone
	}
	since, missing := w.missing[p.ID]
	if done, known := w.stuckAt[p.ID]; known && done == p.TasksDone {
		return model.Stuck
	}
	delete(w.stuckAt, p.ID)
	if missing && (p.Finding == model.OffQueue || time.Since(since) > offQueueLimit) {
		return model.OffQueue
	}
	return ""
}

func (s *Scheduler) findOffQueue(ctx context.Context, workers map[string]model.Process) {
	before := s.watch.missing
	s.watch.missing = map[string]time.Time{}
	if s.redisIsAway() {
		return
	}
	consumers, err := s.queue.Consumers(ctx)
	for id, p := range workers {
		if err == nil && !p.Draining && !slices.Contains(consumers, queue.Consumer{Machine: p.Machine, PID: p.PID}) {
			s.watch.missing[id] = firstSeen(before, id)
		}
	}
}

func firstSeen[Key comparable](before map[Key]time.Time, key Key) time.Time {
	if since, known := before[key]; known {
		return since
	}
	return time.Now()
}

func (s *Scheduler) findStuck(ctx context.Context, runs []model.Run, workers map[string]model.Process) error {
	claims, err := s.db.Claims(ctx)
	if err != nil {
		return err
	}
	w, before := &s.watch, s.watch.claims
	w.claims = make(map[claimKey]time.Time, len(claims))
	for _, claim := range claims {
		worker, direct := workers[claim.Process]
		i := slices.IndexFunc(runs, func(run model.Run) bool { return run.ID == claim.RunID })
		if !direct || i < 0 {
			continue
		}
		plan, err := s.db.Plan(runs[i])
		if err != nil {
			return err
		}
		key := claimKey{taskKey{claim.RunID, claim.Task}, claim.Round, claim.Attempt}
		w.claims[key] = firstSeen(before, key)
		if time.Since(w.claims[key])>>w.overdue[key.taskKey] < rules.ClaimPeriod(runs[i], plan, claim.Job, worker) || !rules.MayReassign(runs[i]) {
			continue
		}
		claim.Job = rules.Reassigned(claim.Job, worker.Host)
		if freed, err := s.db.Reassign(ctx, claim); err != nil {
			return err
		} else if freed {
			w.overdue[key.taskKey]++
			w.stuckAt[worker.ID] = worker.TasksDone
			s.noteLost(1, "solver")
		}
	}
	return nil
}
