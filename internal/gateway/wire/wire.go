// Package wire is version 1 of the gateway's protocol, which docs/spec/gateway-protocol.md specifies.
// Its names are released: fields may be added, but none may change.
package wire

import (
	"time"

	"github.com/nqueens/nqueens/search"
)

// The routes. Each takes a POST of JSON, and a bearer token.
const (
	BeatPath     = "/v1/beat"
	TakePath     = "/v1/take"
	AnswersPath  = "/v1/answers"
	HandBackPath = "/v1/hand-back"
	LeavePath    = "/v1/leave"
)

// The limits on one request.
const (
	MostBodyBytes      = 1 << 20
	MostAnswers        = 256
	MostJobs           = 256
	MostThreads        = 4096
	MostLabelRunes     = 200
	MostSubtotalDigits = 40
	// LongestHeartbeat lets a worker hear of a revocation within a minute.
	LongestHeartbeat = 15 * time.Second
)

// Caller is in every request that is about one worker. It chooses its own ID, at random.
type Caller struct {
	Worker string `json:"worker"`
}

// Labels is what a worker says of itself. It is believed only under a token of one's own.
type Labels struct {
	Machine string `json:"machine"`
	Kernel  string `json:"kernel"`
	Build   string `json:"build"`
	Card    string `json:"card,omitempty"`
	// Boot is the same for the containers of one machine, unless a person chose its name.
	Boot string `json:"boot,omitempty"`
}

// Beat joins the cluster, and then says that the worker is alive.
type Beat struct {
	Caller
	Labels
	PID              int32    `json:"pid"`
	Threads          int      `json:"threads"`
	PlanVersion      int      `json:"plan_version"`
	HeartbeatSeconds float64  `json:"heartbeat_seconds"`
	TasksDone        int64    `json:"tasks_done"`
	Rate             float64  `json:"tasks_per_second"`
	Holding          []string `json:"holding"` // tickets
	Draining         bool     `json:"draining,omitempty"`
	// Part and Parts, if Parts is not 0, say that Holding has only the tasks which leave that remainder.
	Part  int64 `json:"part,omitempty"`
	Parts int64 `json:"parts,omitempty"`
}

// Covers reports whether Holding would have a task's ticket, if the worker had it.
func (b Beat) Covers(task int64) bool { return b.Parts == 0 || task%b.Parts == b.Part }

// BeatReply names the worker's host, and the tickets whose runs have ended.
type BeatReply struct {
	Name string   `json:"name"`
	Drop []string `json:"drop"`
	// Drain asks the worker to finish its jobs and leave.
	Drain bool `json:"drain,omitempty"`
}

// Take asks for up to a number of jobs, or for one if it gives none.
type Take struct {
	Caller
	Jobs int `json:"jobs,omitempty"`
}

// TakeReply has no job if none came in time.
type TakeReply struct {
	Job *Job `json:"job"`
	// More has any further jobs. It is nil unless the request gave a number, and the gateway knows that field.
	More []Job `json:"more,omitzero"`
}

// All is the reply's jobs.
func (r TakeReply) All() []Job {
	if r.Job == nil {
		return r.More
	}
	return append([]Job{*r.Job}, r.More...)
}

// Job is a task to count.
type Job struct {
	// Ticket proves that the token was given the job. Key is equal for two tickets of one job.
	Ticket      string      `json:"ticket"`
	Key         string      `json:"key"`
	Run         int64       `json:"run"`
	Plan        search.Spec `json:"plan"`
	Fingerprint string      `json:"fingerprint"`
	Task        int64       `json:"task"`
	// KernelsUsed lists those with which this machine has counted the task. Only one's own machines are told.
	KernelsUsed []search.Kernel `json:"kernels_used,omitempty"`
}

// Answers delivers subtotals.
type Answers struct {
	Answers []Answer `json:"answers"`
}

// Answer is the subtotal of one job.
type Answer struct {
	Labels
	Ticket     string  `json:"ticket"`
	Count      string  `json:"count"`
	Checksum   string  `json:"checksum"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

// AnswersReply has a result for each answer, in order. Every result is final.
type AnswersReply struct {
	Results []Result `json:"results"`
}

// Result is what became of an answer.
type Result struct {
	Stored bool   `json:"stored"`
	Reason string `json:"reason,omitempty"`
}

// HandBack gives up a job. Error is the solver's, if it failed.
type HandBack struct {
	Caller
	Ticket string `json:"ticket"`
	Error  string `json:"error"`
}

// Code says, for programs, why a request was refused.
type Code string

// The codes.
const (
	BadToken      Code = "bad_token"
	Revoked       Code = "revoked"
	Distrusted    Code = "distrusted"
	BadRequest    Code = "bad_request"
	NoRoute       Code = "no_route"
	TooLarge      Code = "too_large"
	UnknownWorker Code = "unknown_worker"
	OverLimit     Code = "over_limit"
	Unavailable   Code = "unavailable"
)

// Refusal is the body of every reply whose status is not 200.
type Refusal struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
}

func (r *Refusal) Error() string { return r.Message }
