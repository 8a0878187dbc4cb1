package report

import (
	"context"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/stall"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Status is all that is reported of one run. Its lists are never nil.
type Status struct {
	Run
	Hosts    []Host    `json:"hosts"`
	Failures []Failure `json:"failures"`
	Disputes []Dispute `json:"disputes"`
	Damaged  []Damage  `json:"damaged"`
	// Certificates are those of the live gateways, while the run may need them.
	Certificates []model.Certificate `json:"certificates,omitempty"`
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

// Damage is a stored subtotal that did not match its checksum, and was set aside.
type Damage struct {
	Task int64  `json:"task"`
	Host string `json:"host"`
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
	Verdict model.Verdict `json:"verdict"`
}

// mostListed bounds each of a status's lists but the hosts.
const mostListed = 100

// RunStatus reports one run, or returns model.ErrNoRun. It never reads all of the run's subtotals.
func RunStatus(ctx context.Context, db *store.DB, key model.RunKey) (Status, error) {
	status := Status{Hosts: []Host{}, Failures: []Failure{}, Damaged: []Damage{}}
	run, err := coordinator.Look(ctx, db, key)
	if err != nil {
		return status, err
	}
	id := run.ID
	scene, err := stall.Survey(ctx, db)
	if err != nil {
		return status, err
	}
	if status.Run, err = inScene(ctx, db, scene, run); err != nil {
		return status, err
	}
	shares, err := db.Shares(ctx, id)
	if err != nil {
		return status, err
	}
	for _, share := range shares {
		status.Hosts = append(status.Hosts, Host{share.Host, share.Tasks, Round(share.CPUSeconds)})
	}
	failing, err := db.FailingJobs(ctx, id, mostListed)
	if err != nil {
		return status, err
	}
	for _, job := range failing {
		status.Failures = append(status.Failures, Failure{job.Task, job.Failures, job.FailedOn, job.Failure})
	}
	damaged, err := db.Damaged(ctx, id, mostListed)
	if err != nil {
		return status, err
	}
	for _, answer := range damaged {
		status.Damaged = append(status.Damaged, Damage{answer.Task, answer.Host})
	}
	if run.Mode == model.Queued && run.State != model.Done {
		if status.Certificates, err = db.Certificates(ctx); err != nil {
			return status, err
		}
	}
	contested, err := db.Contested(ctx, id, mostListed)
	status.Disputes = Disputes(contested)
	return status, err
}

// Disputes groups answers, which are in task order, by task. Open disputes come first.
func Disputes(answers []model.Answer) []Dispute {
	disputes := []Dispute{}
	for answers = slices.DeleteFunc(slices.Clone(answers), func(a model.Answer) bool { return a.Verdict == model.Damaged }); len(answers) > 0; {
		dispute := Dispute{Task: answers[0].Task}
		for _, a := range answers {
			if a.Task != dispute.Task {
				break
			}
			dispute.Settled = dispute.Settled || a.Verdict == model.Accepted
			dispute.Answers = append(dispute.Answers, Answer{a.Subtotal.String(), a.Host, a.Kernel, a.Build, a.Verdict})
		}
		disputes, answers = append(disputes, dispute), answers[len(dispute.Answers):]
	}
	settled := func(d Dispute) bool { return d.Settled }
	open := slices.DeleteFunc(slices.Clone(disputes), settled)
	return append(open, slices.DeleteFunc(disputes, func(d Dispute) bool { return !d.Settled })...)
}
