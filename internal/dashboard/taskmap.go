package dashboard

import (
	"fmt"

	"github.com/nqueens/nqueens/internal/model"
)

// taskMap has one square for each of the store's buckets, so its size does not grow with the run.
type taskMap struct {
	Squares                []square
	PerSquare              int64
	Done, Running, Waiting int64
}

type square struct{ Class, Title string }

// newTaskMap shows at most the run's running tasks as such, since a local count claims ahead of its threads.
func newTaskMap(buckets []model.Bucket, running int64) taskMap {
	var m taskMap
	for _, b := range buckets {
		b.Running = min(b.Running, running-m.Running)
		waiting := b.Tasks - b.Done - b.Running
		m.Done, m.Running, m.Waiting = m.Done+b.Done, m.Running+b.Running, m.Waiting+waiting
		m.PerSquare = max(m.PerSquare, b.Tasks)
		class := "waiting"
		switch {
		case b.Running > 0:
			class = "running"
		case b.Done == b.Tasks:
			class = "done"
		case b.Done > 0:
			class = "partly"
		}
		title := fmt.Sprintf("From task %d: %d done, %d running, %d waiting", b.FirstTask, b.Done, b.Running, waiting)
		m.Squares = append(m.Squares, square{class, title})
	}
	return m
}
