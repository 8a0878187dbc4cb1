package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// Progress is a summary of a run's answers.
type Progress struct {
	TasksDone   int64       `json:"tasks_done"`   // those with an accepted answer
	CPUSeconds  float64     `json:"cpu_seconds"`  // of every answer, recounts included
	TaskSeconds float64     `json:"task_seconds"` // mean CPU time of a task; 0 if unknown
	SecondsLeft float64     `json:"seconds_left"` // at the recent rate; 0 if unknown
	Projection  *Projection `json:"projection,omitempty"`
	// ResumedAt is when the run was last set going. The rate is measured from then.
	ResumedAt time.Time `json:"resumed_at,omitzero"`
	// Tally is the aggregator's own working state.
	Tally json.RawMessage `json:"tally,omitempty"`
}

func outerProgress(p model.Progress) Progress {
	return Progress{p.TasksDone, p.CPUSeconds, p.TaskSeconds, p.SecondsLeft, (*Projection)(p.Projection), p.ResumedAt, p.Tally}
}

func (p Progress) inner() model.Progress {
	return model.Progress{
		TasksDone: p.TasksDone, CPUSeconds: p.CPUSeconds, TaskSeconds: p.TaskSeconds, SecondsLeft: p.SecondsLeft,
		Projection: (*model.Projection)(p.Projection), ResumedAt: p.ResumedAt, Tally: p.Tally,
	}
}

// Projection is an estimate of the total, with its 95% interval.
type Projection model.Projection

// Sample is a run's progress at one moment.
type Sample struct {
	At         time.Time
	TasksDone  int64
	Projection *Projection
}

// Bucket sums up consecutive tasks of a run. Those neither done nor running are waiting.
type Bucket model.Bucket

// Share is one host's part of a run's accepted answers.
type Share struct {
	Host       string
	Tasks      int64
	CPUSeconds float64
}

// Shares lists the hosts that have accepted answers in a run, largest first.
func (s *Store) Shares(ctx context.Context, runID int64) ([]Share, error) {
	shares, err := s.db().Shares(ctx, runID)
	return each(shares, func(s model.Share) Share { return Share{s.Host, s.Tasks, s.CPUSeconds} }), err
}

// History returns a few hundred samples at most, spread over the run's life, oldest first.
func (s *Store) History(ctx context.Context, runID int64) ([]Sample, error) {
	samples, err := s.db().History(ctx, runID)
	return each(samples, func(s model.Sample) Sample { return Sample{s.At, s.TasksDone, (*Projection)(s.Projection)} }), err
}

// TaskMap divides a run's tasks into at most 512 buckets. Its cost does not grow with the run.
func (s *Store) TaskMap(ctx context.Context, run Run) ([]Bucket, error) {
	buckets, err := s.db().TaskMap(ctx, run.inner())
	return each(buckets, func(b model.Bucket) Bucket { return Bucket(b) }), err
}
