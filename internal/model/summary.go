package model

import "time"

// Sample is a run's progress at one moment.
type Sample struct {
	At         time.Time
	TasksDone  int64
	Projection *Projection
}

// SampleAt gives the progress a time.
func (p Progress) SampleAt(at time.Time) Sample { return Sample{at, p.TasksDone, p.Projection} }

// Bucket sums up consecutive tasks of a run. Those neither done nor running are waiting.
type Bucket struct {
	FirstTask int64
	Tasks     int64
	Done      int64
	Running   int64
}
