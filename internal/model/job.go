package model

import "github.com/nqueens/nqueens/search"

// Reason says why a task is to be counted.
type Reason string

// The reasons for a job.
const (
	First   Reason = "first"   // it has no answer
	Recount Reason = "recount" // its answer is to be checked
	// SpotCheck is a Recount of a borrowed machine's answer that is meant for a machine of one's own.
	SpotCheck Reason = "spot-check"
	Dispute   Reason = "dispute" // its answers differ
)

// JobState is how far a job has come. A local run's jobs skip the queue.
type JobState string

// The states of a job.
const (
	JobWaiting JobState = "waiting"
	JobQueued  JobState = "queued"
	JobRunning JobState = "running"
)

// Job is a count of one task that was asked for and has no answer yet.
type Job struct {
	RunID   int64
	Task    int64
	Round   int64 // tells this request from the earlier ones for the task
	Reason  Reason
	Avoid   []string  // hosts that should count it only if there is no other
	Tried   []Witness // who has counted it before, so that a host can take another kernel
	Attempt int64     // how often it has been sent out
	Lost    bool      // it was sent before, and should go ahead of others

	Failures int64  // errors of the solver, not of the machinery
	Failure  string // the last of them
	FailedOn string // and its host
}

// Claim is a job, and the ID of the process that has it.
type Claim struct {
	Job
	Process string
}

// Witness is a host and the kernel that it used.
type Witness struct {
	Host   string        `json:"host"`
	Kernel search.Kernel `json:"kernel"`
}

// Backlog counts a run's open jobs.
type Backlog struct {
	RunID   int64
	Ready   int64 // waiting, and free to go
	Lost    int64 // those of the ready ones that go ahead
	Queued  int64
	Running int64 // in a live process
	Failing int64
}

// Witnesses lists who gave those of some answers that stand.
func Witnesses(answers []Answer) (witnesses []Witness) {
	for _, a := range answers {
		if a.Stands() {
			witnesses = append(witnesses, Witness{a.Host, a.Kernel})
		}
	}
	return witnesses
}
