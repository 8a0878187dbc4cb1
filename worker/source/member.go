package source

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// member is what the Sources share: a process in the database, and the jobs that it holds.
type member struct {
	db      *store.DB
	config  worker.Config
	self    model.Process
	started time.Time

	mu sync.Mutex
	// held has each job from before its claim until its answer is committed.
	held map[jobKey]holding
}

type jobKey struct {
	run         string
	task, round int64
}

type holding struct {
	run     model.Run
	abandon context.CancelFunc
}

func keyOf(job worker.Assignment) jobKey { return jobKey{job.Run.UID, job.Task, job.Round} }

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
	return &member{db: db, config: w.Config, self: w.Describe(role, runID), started: time.Now(), held: map[jobKey]holding{}}
}

// hold notes that a job is in hand, unless it already is.
func (m *member) hold(ctx context.Context, run model.Run, plan *search.Plan, job model.Job) (worker.Assignment, bool) {
	a := worker.Assignment{Job: job, Run: run.RunKey, Plan: plan, DoubtKernels: job.Reason == model.Dispute}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, already := m.held[keyOf(a)]; already {
		return a, false
	}
	h := holding{run: run}
	a.Wanted, h.abandon = context.WithCancel(ctx)
	m.held[keyOf(a)] = h
	return a, true
}

func (m *member) release(job worker.Assignment) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if h, ok := m.held[keyOf(job)]; ok {
		h.abandon()
		delete(m.held, keyOf(job))
	}
}

func (m *member) inHand() map[jobKey]holding {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.held)
}

func (m *member) holding() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.held)
}

func (m *member) find(key jobKey) (holding, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	h, ok := m.held[key]
	return h, ok
}

// Report implements worker.Source.
func (m *member) Report(ctx context.Context, results []worker.Result) error {
	runs, answers := map[string]model.Run{}, map[string][]model.Answer{}
	for _, r := range results {
		defer m.release(r.Assignment)
		if h, ok := m.find(keyOf(r.Assignment)); ok {
			runs[h.run.UID], answers[h.run.UID] = h.run, append(answers[h.run.UID], r.Answer)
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

// handBackStrays frees the jobs that the database thinks are in hand here and
// are not, as when the reply to a claim was lost, or a crash undid a later
// write. Nothing else would free them while this worker lives.
func (m *member) handBackStrays(ctx context.Context, runs []model.Run) error {
	claimed, err := m.db.ClaimedBy(ctx, m.self.ID)
	if err != nil {
		return err
	}
	for _, job := range claimed {
		i := slices.IndexFunc(runs, func(run model.Run) bool { return run.ID == job.RunID })
		if i < 0 {
			continue
		}
		if _, held := m.find(jobKey{runs[i].UID, job.Task, job.Round}); !held {
			if err := m.db.HandBack(ctx, job, m.self.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
