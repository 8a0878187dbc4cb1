// Package report builds what the command line and the dashboard show of runs
// and workers. Its types are the JSON that both promise. Counts are strings.
package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/stall"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Run is one line of a list of runs.
type Run struct {
	ID      int64  `json:"run"`
	Name    string `json:"name,omitempty"`
	Problem string `json:"problem"`
	search.Spec
	Fingerprint string     `json:"fingerprint"`
	Shard       string     `json:"shard,omitempty"`
	Mode        model.Mode `json:"mode"`
	Priority    int64      `json:"priority"`
	Redundancy  float64    `json:"redundancy"`

	State model.State `json:"state"`
	// Stalled says why an unfinished run is not moving, and what to do.
	Stalled string `json:"stalled,omitempty"`
	// SilentSeconds is how long a running run has had no new subtotal. Overdue means that this is too long, for any reason.
	SilentSeconds float64 `json:"-"`
	Overdue       bool    `json:"overdue,omitempty"`
	// Rechecking means that the subtotals did not add up, and tasks are being counted again until they do.
	Rechecking     bool    `json:"rechecking,omitempty"`
	Tasks          int64   `json:"tasks"`
	TasksDone      int64   `json:"tasks_done"`
	TasksConfirmed int64   `json:"tasks_confirmed"`
	TasksRunning   int64   `json:"tasks_running"`
	CPUSeconds     float64 `json:"cpu_seconds"`
	// CardSeconds is the part of CPUSeconds that was a card's time.
	CardSeconds float64 `json:"card_seconds,omitempty"`
	// SecondsLeft is known only while the run is moving. Until its pace is known, it is a rough guess or absent.
	SecondsLeft float64     `json:"seconds_left,omitempty"`
	Projected   *Projection `json:"projected,omitempty"`

	// InQuestion says why there is no count although the tasks may all be done, and what it takes to get one.
	InQuestion string    `json:"in_question,omitempty"`
	Suspects   []Suspect `json:"suspects,omitempty"`
	// RecountsDue is the done tasks that must be counted again, or in a recheck may have to be.
	RecountsDue       int64   `json:"recounts_due,omitempty"`
	RecountCPUSeconds float64 `json:"recount_cpu_seconds,omitempty"`

	// Lapsed lists the hosts at work under a token that have let a loan run out, and are not waited for.
	Lapsed []string `json:"lapsed,omitempty"`
	// ConflictsWith is the run that had another total.
	ConflictsWith int64 `json:"conflicts_with,omitempty"`

	Count string `json:"count,omitempty"`
	Comparison

	CreatedAt  time.Time `json:"created_at"`
	FinishedAt time.Time `json:"finished_at,omitzero"`
}

// Projection is an estimate of the total with its 95% interval.
type Projection struct {
	Count string `json:"count"`
	Low   string `json:"count_low"`
	High  string `json:"count_high"`
}

// NewProjection writes a stored projection in whole numbers, and nil as nil.
func NewProjection(p *model.Projection) *Projection {
	if p == nil {
		return nil
	}
	whole := func(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }
	return &Projection{whole(p.Count), whole(p.Low), whole(p.High)}
}

// Round keeps six decimals of a time or a rate, and so drops the noise of adding floats.
func Round(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// Summarize reports a run without Stalled and TasksRunning.
func Summarize(run coordinator.Standing) Run {
	r := Run{
		ID: run.ID, Name: run.Name, Problem: run.Spec.String(), Spec: run.Spec, Fingerprint: run.Fingerprint,
		Mode: run.Mode, Priority: run.Priority, Redundancy: run.Redundancy,
		State: run.State, Rechecking: run.Rechecking,
		Tasks: run.Tasks(), TasksDone: run.Progress.TasksDone, TasksConfirmed: run.TasksConfirmed, CPUSeconds: Round(run.Progress.CPUSeconds),
		CardSeconds: Round(run.Progress.CardSeconds), CreatedAt: run.CreatedAt, FinishedAt: run.FinishedAt,
	}
	if run.Shard != (model.Shard{}) {
		r.Shard = fmt.Sprintf("%d/%d", run.Shard.Index, run.Shard.Count)
	}
	r.explainDoubt(run)
	// A stored interval may have no width.
	if p := run.Progress.Projection; run.State != model.Done && p != nil && p.Low < p.High {
		r.Projected = NewProjection(p)
	}
	if run.State == model.Running {
		r.SecondsLeft = Round(run.Progress.SecondsLeft)
	}
	if run.Total != nil {
		r.Count = run.Total.String()
	}
	if r.Comparison = Compare(run.Spec.Problem, run.Total); run.Conflict != nil {
		r.ConflictsWith = run.Conflict.Other.ID
	}
	return r
}

// inScene is Summarize, with what only the scene around the run can tell.
func inScene(ctx context.Context, db *store.DB, scene stall.Scene, run coordinator.Standing) (Run, error) {
	r := Summarize(run)
	d, err := scene.Diagnose(ctx, run.Run, r.RecountsDue > 0 || run.Redundancy > 0)
	r.Stalled, r.TasksRunning, r.SilentSeconds, r.Overdue, r.Lapsed = d.Reason, d.TasksRunning, d.Silence.Seconds(), d.Overdue, d.Lapsed
	if r.Stalled != "" || run.State != model.Running {
		r.SecondsLeft = 0
	} else if plan, err := db.Plan(run.Run); err == nil {
		r.SecondsLeft = cmp.Or(r.SecondsLeft, GuessSecondsLeft(run.Run, plan, d.Threads, d.Kernels...))
	}
	return r, err
}

// Runs reports every run, oldest first. The list is never nil.
func Runs(ctx context.Context, db *store.DB) ([]Run, error) {
	runs, err := coordinator.LookAll(ctx, db)
	if err != nil {
		return nil, err
	}
	scene, err := stall.Survey(ctx, db)
	if err != nil {
		return nil, err
	}
	reports := make([]Run, len(runs))
	for i, run := range runs {
		if reports[i], err = inScene(ctx, db, scene, run); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// Question is the problem, with the double check and the shard if there are any.
func (r Run) Question() string {
	text := r.Problem
	if r.DoubleCheck {
		text += ", double-checked"
	}
	if r.Shard != "" {
		text += ", shard " + r.Shard
	}
	return text
}
