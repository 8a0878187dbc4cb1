package scheduler

import (
	"cmp"
	"slices"

	"github.com/nqueens/nqueens/internal/model"
)

// The window is measured in time, since a task may take a millisecond or an hour:
// it holds half a second of work for each thread, but at least one task a thread.
const (
	windowSeconds = 0.5
	mostPerThread = 256
	mostInWindow  = 2048 // unless there are more threads than that
)

// shares divides the window among runs: strictly by priority, and among equals
// by weighted fair queueing on CPU time, so that a small run gets all its tasks
// in the time that a large one gets a few.
type shares struct {
	// served is the CPU time that each run has been sent, on its priority's clock.
	served map[int64]float64
	// priorities has that of each run.
	priorities map[int64]int64
	// clock is, for each priority, where a newcomer starts.
	clock map[int64]float64
}

// demand is what one run could use.
type demand struct {
	run, priority           int64
	taskSeconds             float64
	queued, lost, available int64 // jobs; the lost are among the available
	threads                 int64 // that know its plan version
}

type grant struct {
	run  int64
	jobs int
}

// admit notes which runs are running at what priority, and reports whether that has changed.
func (s *shares) admit(runs []model.Run) (changed bool) {
	if s.clock == nil {
		s.clock, changed = map[int64]float64{}, true
	}
	served, priorities := make(map[int64]float64, len(runs)), make(map[int64]int64, len(runs))
	for _, run := range runs {
		seconds, known := s.served[run.ID]
		if !known || s.priorities[run.ID] != run.Priority {
			seconds, changed = s.clock[run.Priority], true
		}
		served[run.ID], priorities[run.ID] = seconds, run.Priority
	}
	changed = changed || len(served) != len(s.served)
	s.served, s.priorities = served, priorities
	return changed
}

// divide says how many jobs each run may send now, in the order to send them.
// Lost jobs go whether or not there is room.
func (s *shares) divide(demands []demand) []grant {
	var grants []grant
	var w window
	give := func(d *demand, jobs int64) {
		i := slices.IndexFunc(grants, func(g grant) bool { return g.run == d.run })
		if i < 0 {
			i, grants = len(grants), append(grants, grant{run: d.run})
		}
		grants[i].jobs += int(jobs)
		d.available -= jobs
		w.add(d, jobs)
	}
	if slices.ContainsFunc(demands, func(d demand) bool { return d.threads > 0 }) {
		// A run that no worker can take must not fill the window for those that can go.
		demands = slices.DeleteFunc(demands, func(d demand) bool { return d.threads == 0 })
	}
	for i := range demands {
		d := &demands[i]
		w.threads = max(w.threads, d.threads, 1)
		w.add(d, d.queued)
		if d.lost > 0 {
			give(d, d.lost)
		}
	}
	for w.hasRoom() {
		next := s.pick(demands)
		if next == nil {
			break
		}
		s.clock[next.priority] = max(s.clock[next.priority], s.served[next.run])
		s.served[next.run] += next.taskSeconds
		give(next, 1)
	}
	return grants
}

// pick finds the run whose next task would end first on its priority's clock.
func (s *shares) pick(demands []demand) *demand {
	var best *demand
	for i := range demands {
		d := &demands[i]
		if d.available <= 0 {
			continue
		}
		if best == nil || cmp.Or(
			cmp.Compare(best.priority, d.priority),
			cmp.Compare(s.served[d.run]+d.taskSeconds, s.served[best.run]+best.taskSeconds)) < 0 {
			best = d
		}
	}
	return best
}

type window struct {
	threads, jobs int64
	seconds       float64
}

func (w *window) add(d *demand, jobs int64) {
	w.jobs += jobs
	w.seconds += float64(jobs) * d.taskSeconds
}

func (w *window) hasRoom() bool {
	return w.jobs < w.threads ||
		w.seconds < windowSeconds*float64(w.threads) && w.jobs < min(mostPerThread*w.threads, mostInWindow)
}
