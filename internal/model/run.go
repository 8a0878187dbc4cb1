// Package model holds the types that every layer shares: runs, jobs, answers and processes.
// It decides nothing and does no I/O.
package model

import (
	"encoding/json"
	"errors"
	"math/big"
	"time"

	"github.com/nqueens/nqueens/search"
)

// State is where a run stands.
type State string

// The states of a run. All but Done can be resumed.
const (
	Running   State = "running"
	Paused    State = "paused"
	Cancelled State = "cancelled"
	Failed    State = "failed"
	Done      State = "done"
)

// Mode says who computes a run.
type Mode string

// The modes of a run.
const (
	Local  Mode = "local"  // the process that counts or resumes it
	Queued Mode = "queued" // workers, fed by a scheduler
)

// Shard is the tasks whose number is Index-1 modulo Count. The zero Shard is the whole plan.
type Shard struct {
	Index int64 `json:"index"` // from 1 to Count
	Count int64 `json:"count"`
}

// Has reports whether a task belongs to the shard.
func (s Shard) Has(task int64) bool { return s.Task(s.Below(task)) == task }

// Task is the shard's task at a position, counted from 0.
func (s Shard) Task(position int64) int64 { return max(s.Index-1, 0) + position*max(s.Count, 1) }

// Below is how many of the shard's tasks have a number less than limit.
func (s Shard) Below(limit int64) int64 {
	if limit <= s.Task(0) {
		return 0
	}
	return (limit-s.Task(0)-1)/max(s.Count, 1) + 1
}

// Settings are what is chosen for a run besides its plan.
type Settings struct {
	Mode       Mode
	Shard      Shard
	Name       string
	Priority   int64   // higher goes first
	Redundancy float64 // the fraction of tasks that are counted twice
}

// RunKey names a run. A short ID may be another run's after a restore from a backup, so
// whoever follows a run keeps both.
type RunKey struct {
	ID  int64
	UID string // random, so that it is this run's alone in any database; empty if not known yet
}

// ErrNoRun means that a run does not exist, or no longer does.
var ErrNoRun = errors.New("no such run")

// Run is one count of one plan.
type Run struct {
	RunKey
	Settings
	Spec        search.Spec
	Fingerprint string
	PlanTasks   int64

	State   State
	Failure string // why the state is Failed
	// Total is nil until Done, and for a shard. Only the coordinator's gate says whether it may be shown.
	Total *big.Int
	// FormerTotal is what a run had counted before it was reopened.
	FormerTotal    *big.Int
	TotalChecksum  string // empty if a release without checksums finished the run
	TasksConfirmed int64  // those whose accepted answer another host or kernel agrees with
	Progress       Progress
	// Rechecking means that the subtotals did not add up, so they are being counted again.
	Rechecking bool

	CreatedAt  time.Time
	FinishedAt time.Time // zero until Done

	// NextTask is the cursor: the search for tasks that need a job goes on from here.
	NextTask int64
	// Reviewed means that a review found tasks to count, and the cursor has not passed them all yet.
	Reviewed bool
	// StuckAmong is not nil if the run failed for want of another host. It lists those that were there.
	StuckAmong []string
	// Passes lists, for each pass of a double check, the tokens that are kept to it.
	Passes [2][]string
	Caveats
}

// Caveats are what a run must remember besides its answers.
type Caveats struct {
	// Rivals are totals of the same problem that exports have told of, in decimal, or UnknownTotal.
	Rivals []string `json:"rivals,omitempty"`
	// Distrusted lists the hosts whose subtotals were withdrawn since the run was last done.
	Distrusted []string `json:"distrusted,omitempty"`
	// Weighed lists the suspects that the last review took into account.
	Weighed []string `json:"weighed,omitempty"`
	// Outdated means that the answers must all be judged again before they give a total.
	Outdated bool `json:"outdated,omitempty"`
	// Importing means that the run is paused only until an import has loaded it.
	Importing bool `json:"importing,omitempty"`
}

// UnknownTotal is a rival total that no count equals.
const UnknownTotal = "unknown"

// Tasks is the number of the plan's tasks that the run is to count.
func (r Run) Tasks() int64 { return r.Shard.Below(r.PlanTasks) }

// Has reports whether a task is one of the run's.
func (r Run) Has(task int64) bool { return task >= 0 && task < r.PlanTasks && r.Shard.Has(task) }

// Unsent is the number of tasks that may still need a job.
func (r Run) Unsent() int64 { return r.Tasks() - r.Shard.Below(min(r.NextTask, r.PlanTasks)) }

// Rewind makes the search for tasks that need a job go back to a task.
func (r *Run) Rewind(task int64) { r.NextTask = min(r.NextTask, task) }

// TaskSeconds is the CPU time to expect of one task, for scheduling. It never rests on what a token has claimed.
func (r Run) TaskSeconds(plan *search.Plan) float64 { return r.TaskSecondsAmong(plan, nil) }

// TaskSecondsAmong is TaskSeconds, but until that is measured it guesses a card's time if one of the processes brings a card.
func (r Run) TaskSecondsAmong(plan *search.Plan, processes []Process) float64 {
	if seconds, measured := r.MeasuredTaskSeconds(); measured {
		return seconds
	}
	seconds := nominalSeconds(plan)
	for _, p := range processes {
		if !p.Borrowed() && p.Kernel.OnCard() && r.CountedBy(p) {
			seconds = plan.RoughSecondsOn(p.Kernel) / float64(plan.Tasks())
		}
	}
	return max(seconds, shortestTask)
}

const shortestTask = 1e-4

// MeasuredTaskSeconds is TaskSeconds once there are enough answers to tell.
func (r Run) MeasuredTaskSeconds() (seconds float64, measured bool) {
	const enoughToTrust = 8
	tasks, seconds := r.Progress.TasksDone, r.Progress.TaskSeconds
	if direct := r.Progress.Direct; r.Progress.Borrowed {
		tasks, seconds = direct.Answers, direct.CPUSeconds/float64(max(direct.Answers, 1))
	}
	return max(seconds, shortestTask), tasks >= enoughToTrust && seconds > 0
}

// ProcessorSeconds is TaskSeconds for a worker that may have no card. A card's answers say nothing of how long that takes.
func (r Run) ProcessorSeconds(plan *search.Plan) float64 {
	if r.Progress.Direct.OnCards {
		return max(r.TaskSeconds(plan), nominalSeconds(plan))
	}
	return r.TaskSeconds(plan)
}

func nominalSeconds(plan *search.Plan) float64 { return plan.RoughCPUSeconds() / float64(plan.Tasks()) }

// Progress is the aggregator's summary of a run's answers.
type Progress struct {
	TasksDone   int64       `json:"tasks_done"`   // those with an accepted answer
	CPUSeconds  float64     `json:"cpu_seconds"`  // of every answer, recounts included
	TaskSeconds float64     `json:"task_seconds"` // mean CPU time of a task; 0 if unknown
	SecondsLeft float64     `json:"seconds_left"` // at the recent rate; 0 if unknown
	Projection  *Projection `json:"projection,omitempty"`
	// CardSeconds is the part of CPUSeconds that was a card's time.
	CardSeconds float64 `json:"card_seconds,omitempty"`
	// Borrowed means that a borrowed machine has given an answer, and Direct sums the others.
	Borrowed bool   `json:"borrowed,omitempty"`
	Direct   Effort `json:"direct,omitzero"`
	// ResumedAt is when the run was last set going. The rate is measured from then.
	ResumedAt time.Time `json:"resumed_at,omitzero"`
	// MovedAt is when an answer was last judged, or the run last came to be running.
	MovedAt time.Time `json:"moved_at,omitzero"`
	// Tally is the aggregator's own working state.
	Tally json.RawMessage `json:"tally,omitempty"`
}

// Effort is some answers and their CPU time.
type Effort struct {
	Answers    int64   `json:"answers"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// LongestSeconds is the most CPU time of one, and RecentSeconds the mean time by the clock of the last few.
	LongestSeconds float64 `json:"longest_seconds,omitempty"`
	RecentSeconds  float64 `json:"recent_seconds,omitempty"`
	// OnCards means that some came from a GPU.
	OnCards bool `json:"on_cards,omitempty"`
}

func (e *Effort) add(a Answer) {
	const remembered = 32
	e.Answers++
	e.OnCards = e.OnCards || a.OnCard()
	e.CPUSeconds += a.CPU.Seconds()
	e.LongestSeconds = max(e.LongestSeconds, a.CPU.Seconds())
	e.RecentSeconds += (max(a.Wall, a.CPU).Seconds() - e.RecentSeconds) / float64(min(e.Answers, remembered))
}

// Charge takes in the CPU time of a new answer.
func (p *Progress) Charge(a Answer) {
	if p.CPUSeconds += a.CPU.Seconds(); a.OnCard() {
		p.CardSeconds += a.CPU.Seconds()
	}
	if a.Borrowed() {
		p.Borrowed = true
	} else {
		p.Direct.add(a)
	}
}

// Projection is an estimate of the total, with its 95% interval.
type Projection struct {
	Count float64 `json:"count"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// CountedBy reports whether a process is there to take the run's jobs.
func (r Run) CountedBy(p Process) bool {
	if r.Mode == Local {
		return p.Live && p.Role == RoleLocal && p.Run == r.ID
	}
	return p.Live && p.Role == RoleWorker && !p.Distrusted && !p.Idle && !p.Draining && p.Finding == "" && p.PlanVersion >= r.Spec.Version
}
