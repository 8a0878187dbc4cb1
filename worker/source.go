package worker

import (
	"context"
	"errors"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// A Source is where a worker gets its jobs and leaves its answers. It rides out whatever
// outages it can, so an error from any method but Beat ends the work.
//
// The worker beats once before anything else, and leaves last. In between it calls the methods
// from several goroutines.
type Source interface {
	// Take waits for a job for one thread, numbered from 0, which has done with its last.
	// It returns ErrNoMoreWork if none will come. No job is given out twice at one time.
	// In a Source that can drain, a job stays wanted after ctx has ended.
	Take(ctx context.Context, thread int) (Assignment, error)
	// Report returns once the answers would survive a crash, or are no longer wanted.
	Report(ctx context.Context, results []Result) error
	// HandBack gives up a job, so that it goes out again. cause is the solver's error, or nil
	// if the job was abandoned, which never counts against it.
	HandBack(ctx context.Context, job Assignment, cause error) error
	// Beat says that the worker is alive, and so keeps its jobs. It returns ErrDrain if it should take no more.
	Beat(ctx context.Context, pulse Pulse) error
	// Leave hands back every job that has not been reported.
	Leave(ctx context.Context) error
}

// ErrNoMoreWork means that a Source has come to its natural end.
var ErrNoMoreWork = errors.New("no more work")

// ErrDrain means that a worker has been asked to finish its jobs and leave.
var ErrDrain = errors.New("it was asked to drain")

// Assignment is a job in a worker's hands.
type Assignment struct {
	model.Job
	Run  model.RunKey
	Plan *search.Plan
	// Wanted ends when the job should be abandoned.
	Wanted context.Context
	// DoubtKernels asks for a kernel that the task's other answers did not use, if there is a fast one.
	DoubtKernels bool
}

// Result is the answer to an assignment.
type Result struct {
	Assignment Assignment
	Answer     model.Answer
}

// Pulse is how a worker is doing.
type Pulse struct {
	TasksDone int64
	Rate      float64 // recent tasks a second
	Draining  bool
}
