// Package report builds what the command line and the dashboard show of runs
// and workers. Its types are the JSON that both promise. Counts are strings.
package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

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
	Mode        store.Mode `json:"mode"`
	Priority    int64      `json:"priority"`
	Redundancy  float64    `json:"redundancy"`

	State store.State `json:"state"`
	// Stalled says why an unfinished run is not moving, and what to do.
	Stalled string `json:"stalled,omitempty"`
	// Rechecking means that the subtotals did not add up, and every task is being counted again.
	Rechecking   bool    `json:"rechecking,omitempty"`
	Tasks        int64   `json:"tasks"`
	TasksDone    int64   `json:"tasks_done"`
	TasksRunning int64   `json:"tasks_running"`
	CPUSeconds   float64 `json:"cpu_seconds"`
	// SecondsLeft is known only while the run is moving.
	SecondsLeft float64     `json:"seconds_left,omitempty"`
	Projected   *Projection `json:"projected,omitempty"`

	Count     string `json:"count,omitempty"`
	Published string `json:"published,omitempty"`
	// Agrees is set when there is both a count and a published value.
	Agrees *bool `json:"agrees_with_published,omitempty"`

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
func NewProjection(p *store.Projection) *Projection {
	if p == nil {
		return nil
	}
	whole := func(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }
	return &Projection{whole(p.Count), whole(p.Low), whole(p.High)}
}

// Round keeps six decimals of a time or a rate, and so drops the noise of adding floats.
func Round(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// Summarize reports what a run's own row says. That leaves out Stalled and TasksRunning.
func Summarize(run store.Run) Run {
	r := Run{
		ID: run.ID, Name: run.Name, Problem: run.Spec.String(), Spec: run.Spec, Fingerprint: run.Fingerprint,
		Mode: run.Mode, Priority: run.Priority, Redundancy: run.Redundancy,
		State: run.State, Rechecking: run.Rechecking,
		Tasks: run.Tasks(), TasksDone: run.Progress.TasksDone, CPUSeconds: Round(run.Progress.CPUSeconds),
		CreatedAt: run.CreatedAt, FinishedAt: run.FinishedAt,
	}
	if run.Shard != (store.Shard{}) {
		r.Shard = fmt.Sprintf("%d/%d", run.Shard.Index, run.Shard.Count)
	}
	if run.State != store.Done {
		r.Projected = NewProjection(run.Progress.Projection)
	}
	if run.State == store.Running {
		r.SecondsLeft = Round(run.Progress.SecondsLeft)
	}
	if run.Total != nil {
		r.Count = run.Total.String()
	}
	if published, ok := search.Published(run.Spec.Problem); ok {
		r.Published = published.String()
		if run.Total != nil {
			r.Agrees = new(run.Total.Cmp(published) == 0)
		}
	}
	return r
}

// Runs reports every run, oldest first. The list is never nil.
func Runs(ctx context.Context, st *store.Store) ([]Run, error) {
	runs, err := st.Runs(ctx)
	if err != nil {
		return nil, err
	}
	scene, err := survey(ctx, st, runs)
	if err != nil {
		return nil, err
	}
	reports := make([]Run, len(runs))
	for i, run := range runs {
		if reports[i], err = scene.report(ctx, run); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// Status is all that is reported of one run. Its lists are never nil.
type Status struct {
	Run
	Hosts    []Host    `json:"hosts"`
	Failures []Failure `json:"failures"`
	Disputes []Dispute `json:"disputes"`
}

// Host is one host's share of the accepted subtotals.
type Host struct {
	Host       string  `json:"host"`
	Tasks      int64   `json:"tasks"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

// Failure is an unfinished task that a solver has failed on.
type Failure struct {
	Task     int64  `json:"task"`
	Failures int64  `json:"failures"`
	Host     string `json:"host"`
	Error    string `json:"error"`
}

// Dispute is a task whose answers differ.
type Dispute struct {
	Task    int64    `json:"task"`
	Settled bool     `json:"settled"`
	Answers []Answer `json:"answers"`
}

// Answer is one side of a dispute.
type Answer struct {
	Count   string        `json:"count"`
	Host    string        `json:"host"`
	Kernel  search.Kernel `json:"kernel"`
	Build   string        `json:"build"`
	Verdict store.Verdict `json:"verdict"`
}

// mostListed bounds a status's failures, and its disputes.
const mostListed = 100

// RunStatus reports one run, or returns store.ErrNoRun. It never reads all of the run's subtotals.
func RunStatus(ctx context.Context, st *store.Store, id int64) (Status, error) {
	status := Status{Hosts: []Host{}, Failures: []Failure{}}
	run, err := st.Run(ctx, id)
	if err != nil {
		return status, err
	}
	open, err := st.OpenRuns(ctx)
	if err != nil {
		return status, err
	}
	scene, err := survey(ctx, st, open)
	if err != nil {
		return status, err
	}
	if status.Run, err = scene.report(ctx, run); err != nil {
		return status, err
	}
	shares, err := st.Shares(ctx, id)
	if err != nil {
		return status, err
	}
	for _, share := range shares {
		status.Hosts = append(status.Hosts, Host{share.Host, share.Tasks, Round(share.CPUSeconds)})
	}
	failing, err := st.FailingJobs(ctx, id, mostListed)
	if err != nil {
		return status, err
	}
	for _, job := range failing {
		status.Failures = append(status.Failures, Failure{job.Task, job.Failures, job.FailedOn, job.Failure})
	}
	contested, err := st.Contested(ctx, id, mostListed)
	status.Disputes = Disputes(contested)
	return status, err
}

// Disputes groups answers, which are in task order, by task. Open disputes come first.
func Disputes(answers []store.Answer) []Dispute {
	disputes := []Dispute{}
	for _, a := range answers {
		if len(disputes) == 0 || disputes[len(disputes)-1].Task != a.Task {
			disputes = append(disputes, Dispute{Task: a.Task})
		}
		last := &disputes[len(disputes)-1]
		last.Settled = last.Settled || a.Verdict == store.Accepted
		last.Answers = append(last.Answers, Answer{a.Subtotal.String(), a.Host, a.Kernel, a.Build, a.Verdict})
	}
	settled := func(d Dispute) bool { return d.Settled }
	open := slices.DeleteFunc(slices.Clone(disputes), settled)
	return append(open, slices.DeleteFunc(disputes, func(d Dispute) bool { return !d.Settled })...)
}
