package source

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/internal/hand"
)

// member is what the Sources share: a process in the database, and the jobs that it holds.
type member struct {
	db      *store.DB
	config  worker.Config
	self    model.Process
	started time.Time

	// hand has each job, with its run, from before its claim until its answer is committed.
	hand hand.Hand[model.Run]
}

// NewWorker makes a worker for a database. Unless it is given a host's name, it takes the one under
// which its machine already works there, so that the containers of one machine never confirm each other.
func NewWorker(ctx context.Context, db *store.DB, config worker.Config) (*worker.Worker, error) {
	w, err := worker.New(ctx, config)
	if err == nil && w.Boot != "" {
		w.Host, err = db.HostOfBoot(ctx, w.Boot, w.Host)
	}
	return w, err
}

func newMember(db *store.DB, w *worker.Worker, role model.Role, runID int64) *member {
	return &member{db: db, config: w.Config, self: w.Describe(role, runID), started: time.Now()}
}

// hold notes that a job is in hand, unless it already is.
func (m *member) hold(ctx context.Context, run model.Run, plan *search.Plan, job model.Job) (worker.Assignment, bool) {
	return m.hand.Hold(ctx, worker.Assignment{Job: job, Run: run.RunKey, Plan: plan, DoubtKernels: job.Reason == model.Dispute}, run)
}

func (m *member) release(job worker.Assignment) { m.hand.Release(hand.KeyOf(job)) }

// Report implements worker.Source.
func (m *member) Report(ctx context.Context, results []worker.Result) error {
	runs, answers := map[string]model.Run{}, map[string][]model.Answer{}
	for _, r := range results {
		defer m.release(r.Assignment)
		if run, ok := m.hand.Find(hand.KeyOf(r.Assignment)); ok {
			runs[run.UID], answers[run.UID] = run, append(answers[run.UID], r.Answer)
		}
	}
	for uid, run := range runs {
		err := m.persist(ctx, func(ctx context.Context) error { return m.db.Record(ctx, run, answers[uid]...) })
		if errors.Is(err, model.ErrNoRun) && m.isService() {
			m.config.Log.Warn("dropped subtotals of a run that was deleted", "run", run.ID)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// HandBack implements worker.Source.
func (m *member) HandBack(ctx context.Context, job worker.Assignment, cause error) error {
	// Released first, or the job could come back to this worker and be taken for a duplicate.
	m.release(job)
	err := m.persist(ctx, func(ctx context.Context) error {
		if cause == nil {
			return m.db.HandBack(ctx, job.Job, m.self.ID)
		}
		return coordinator.Fail(ctx, m.db, job.Job, m.self, cause)
	})
	if errors.Is(err, model.ErrNoRun) {
		return nil
	}
	return err
}

// Beat implements worker.Source.
func (m *member) Beat(ctx context.Context, pulse worker.Pulse) error {
	self := m.self
	self.TasksDone, self.Rate, self.Draining = pulse.TasksDone, pulse.Rate, pulse.Draining
	return m.db.Heartbeat(ctx, self, m.config.Heartbeat)
}

// Leave implements worker.Source.
func (m *member) Leave(ctx context.Context) error { return m.db.Leave(ctx, m.self.ID) }

// handBackStrays looks only at the jobs of some runs.
func (m *member) handBackStrays(ctx context.Context, runs []model.Run) error {
	return coordinator.HandBackStrays(ctx, m.db, m.self, 0, func(job model.Job) bool {
		i := slices.IndexFunc(runs, func(run model.Run) bool { return run.ID == job.RunID })
		if i < 0 {
			return false
		}
		_, held := m.hand.Find(hand.Key{Run: runs[i].UID, Task: job.Task, Round: job.Round})
		return !held
	})
}
