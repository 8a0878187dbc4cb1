package store

import (
	"math/big"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

type (
	// State is where a run stands.
	State = model.State
	// Mode says who computes a run.
	Mode = model.Mode
	// Shard is the tasks whose number is Index-1 modulo Count. The zero Shard is the whole plan.
	Shard = model.Shard
	// Settings are what is chosen for a run besides its plan.
	Settings = model.Settings
	// Progress is a summary of a run's answers.
	Progress = model.Progress
	// Projection is an estimate of the total, with its 95% interval.
	Projection = model.Projection
	// Sample is a run's progress at one moment.
	Sample = model.Sample
	// Bucket sums up consecutive tasks of a run. Those neither done nor running are waiting.
	Bucket = model.Bucket
)

// The states of a run. All but Done can be resumed.
const (
	Running   = model.Running
	Paused    = model.Paused
	Cancelled = model.Cancelled
	Failed    = model.Failed
	Done      = model.Done
)

// The modes of a run.
const (
	Local  = model.Local  // the process that counts or resumes it
	Queued = model.Queued // workers, fed by a scheduler
)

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
		ID: r.ID, UID: r.UID, Settings: r.Settings, Spec: r.Spec, Fingerprint: r.Fingerprint, PlanTasks: r.PlanTasks,
		State: r.State, Failure: r.Failure, Total: r.Total, Progress: r.Progress, Rechecking: r.Rechecking,
		CreatedAt: r.CreatedAt, FinishedAt: r.FinishedAt, rest: r,
	}
}

func (r Run) inner() model.Run {
	run := r.rest
	run.ID, run.UID, run.Settings, run.Spec, run.Fingerprint, run.PlanTasks = r.ID, r.UID, r.Settings, r.Spec, r.Fingerprint, r.PlanTasks
	run.State, run.Failure, run.Progress, run.Rechecking = r.State, r.Failure, r.Progress, r.Rechecking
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
