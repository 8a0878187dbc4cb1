package worker

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// rateBeats is how many heartbeats the reported rate looks back over.
const rateBeats = 24

// beat keeps the process alive in the database until ctx ends.
func (s *shift) beat(ctx context.Context) {
	type reading struct {
		at     time.Time
		solved int64
	}
	readings := []reading{{at: time.Now()}}
	for sleep(ctx, s.config.Heartbeat) {
		now, oldest := reading{time.Now(), s.solved.Load()}, readings[0]
		readings = append(readings[max(len(readings)-rateBeats, 0):], now)
		self := s.self
		self.TasksDone, self.Rate = now.solved, float64(now.solved-oldest.solved)/now.at.Sub(oldest.at).Seconds()

		attempt, cancel := context.WithTimeout(ctx, queryLimit)
		err := s.store.Heartbeat(attempt, self, s.config.Heartbeat)
		if err == nil && self.Role == store.RoleWorker {
			err = s.reviewRuns(attempt)
		}
		cancel()
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			s.log.Warn("missed a heartbeat", "error", err)
		} else if s.Health() != nil {
			s.log.Info("the database is back")
		}
		s.health.Store(&err)
	}
}

// reviewRuns abandons the tasks of runs that have ended, and says which runs are beyond this build.
func (s *shift) reviewRuns(ctx context.Context) error {
	// Copied first, so that a task of a run newer than the list is not abandoned.
	s.mu.Lock()
	held := maps.Clone(s.held)
	s.mu.Unlock()
	runs, err := s.store.OpenRuns(ctx)
	if err != nil {
		return err
	}
	for key, abandon := range held {
		if !slices.ContainsFunc(runs, func(run store.Run) bool { return run.UID == key.run }) {
			abandon()
		}
	}
	if err := s.handBackStrays(ctx, runs); err != nil {
		return err
	}
	for _, run := range runs {
		if run.Mode == store.Queued && run.State == store.Running && run.Spec.Version > search.PlanVersion {
			s.log.Warn("leaving a run alone: its plan version is unknown to this release; upgrade this worker",
				"run", run.ID, "plan_version", run.Spec.Version, "newest_known", search.PlanVersion)
		}
	}
	return nil
}

// handBackStrays frees the jobs that the database thinks are in hand here and
// are not, as when the reply to a claim was lost, or a crash undid a later
// write. Nothing else would free them while this worker lives.
func (s *shift) handBackStrays(ctx context.Context, runs []store.Run) error {
	claimed, err := s.store.ClaimedBy(ctx, s.self.ID)
	if err != nil {
		return err
	}
	for _, job := range claimed {
		i := slices.IndexFunc(runs, func(run store.Run) bool { return run.ID == job.RunID })
		if i < 0 || s.holds(jobKey{runs[i].UID, job.Task, job.Round}) {
			continue
		}
		if err := s.store.HandBack(ctx, job, s.self.ID); err != nil {
			return err
		}
	}
	return nil
}
