package store

import (
	"math/big"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// State is where a run stands.
type State string

// Mode says who computes a run.
type Mode string

// The states of a run. All but Done can be resumed.
const (
	Running   = State(model.Running)
	Paused    = State(model.Paused)
	Cancelled = State(model.Cancelled)
	Failed    = State(model.Failed)
	Done      = State(model.Done)
)

// The modes of a run.
const (
	Local  = Mode(model.Local)  // the process that counts or resumes it
	Queued = Mode(model.Queued) // workers, fed by a scheduler
)

// Shard is the tasks whose number is Index-1 modulo Count. The zero Shard is the whole plan.
type Shard model.Shard

// Has reports whether a task belongs to the shard.
func (s Shard) Has(task int64) bool { return model.Shard(s).Has(task) }

// Task is the shard's task at a position, counted from 0.
func (s Shard) Task(position int64) int64 { return model.Shard(s).Task(position) }

// Below is how many of the shard's tasks have a number less than limit.
func (s Shard) Below(limit int64) int64 { return model.Shard(s).Below(limit) }

// Settings are what is chosen for a run besides its plan.
type Settings struct {
	Mode       Mode
	Shard      Shard
	Name       string
	Priority   int64   // higher goes first
	Redundancy float64 // the fraction of tasks that are counted twice
}

func outerSettings(s model.Settings) Settings {
	return Settings{Mode(s.Mode), Shard(s.Shard), s.Name, s.Priority, s.Redundancy}
}

func (s Settings) inner() model.Settings {
	return model.Settings{Mode: model.Mode(s.Mode), Shard: model.Shard(s.Shard), Name: s.Name, Priority: s.Priority, Redundancy: s.Redundancy}
}

// Run is one count of one plan.
type Run struct {
	ID  int64
	UID string // random, so that it is this run's alone in any database
	Settings
	Spec        search.Spec
	Fingerprint string
	PlanTasks   int64

	State    State
	Failure  string   // why the state is Failed
	Total    *big.Int // nil until Done, for a shard, and while the total is in doubt
	Progress Progress
	// Rechecking means that the subtotals did not add up, so they are being counted again.
	Rechecking bool

	CreatedAt  time.Time
	FinishedAt time.Time // zero until Done

	rest model.Run // for the fields that are not above
}

func outerRun(r model.Run) Run {
	return Run{
		ID: r.ID, UID: r.UID, Settings: outerSettings(r.Settings), Spec: r.Spec, Fingerprint: r.Fingerprint, PlanTasks: r.PlanTasks,
		State: State(r.State), Failure: r.Failure, Total: r.Total, Progress: outerProgress(r.Progress), Rechecking: r.Rechecking,
		CreatedAt: r.CreatedAt, FinishedAt: r.FinishedAt, rest: r,
	}
}

func (r Run) inner() model.Run {
	run := r.rest
	run.ID, run.UID, run.Settings, run.Spec, run.Fingerprint, run.PlanTasks = r.ID, r.UID, r.Settings.inner(), r.Spec, r.Fingerprint, r.PlanTasks
	run.State, run.Failure, run.Progress, run.Rechecking = model.State(r.State), r.Failure, r.Progress.inner(), r.Rechecking
	run.CreatedAt, run.FinishedAt = r.CreatedAt, r.FinishedAt
	if r.Total != run.Total {
		run.Total, run.TotalChecksum = r.Total, ""
	}
	return run
}

// Tasks is the number of the plan's tasks that the run is to count.
func (r Run) Tasks() int64 { return r.inner().Tasks() }

// Has reports whether a task is one of the run's.
func (r Run) Has(task int64) bool { return r.inner().Has(task) }

// Unsent is the number of tasks that may still need a job.
func (r Run) Unsent() int64 { return r.inner().Unsent() }

// TaskSeconds is the CPU time to expect of one task.
func (r Run) TaskSeconds(plan *search.Plan) float64 { return r.inner().TaskSeconds(plan) }

// Check reports why an answer cannot belong to a run.
func (r Run) Check(a Answer) error { return r.inner().Check(a.inner()) }
