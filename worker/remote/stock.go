package remote

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/worker"
)

const (
	// tripsAhead is the work kept in stock: for the request under way, for the one after it, and for a slow one.
	tripsAhead = 3
	// mostAheadEach bounds the jobs in stock for each thread.
	mostAheadEach = 16
	// A round trip under this part of a task is not worth fetching ahead for.
	negligibleTrip = 0.01
)

// stock is the jobs that wait for a thread. It decides how many more to ask for.
type stock struct {
	// shelfLife is how long a job may wait here before others should have it.
	shelfLife time.Duration

	mu               sync.Mutex
	arrived, changed *sync.Cond // for the threads, and for whoever orders
	closed           bool
	jobs             []stocked   // oldest first
	began            []time.Time // by thread, or zero while it has no job
	busy             int
	ordered          int
	// singly is true of a gateway that gives one job for each request.
	singly bool
	// These are recent means, and 0 until known.
	taskTime, roundTrip time.Duration
}

type stocked struct {
	worker.Assignment
	given wire.Job
	since time.Time
}

func newStock(threads int, shelfLife time.Duration) *stock {
	s := &stock{shelfLife: shelfLife, began: make([]time.Time, threads)}
	s.arrived, s.changed = sync.NewCond(&s.mu), sync.NewCond(&s.mu)
	return s
}

func blend(mean, sample time.Duration) time.Duration {
	if mean == 0 {
		return sample
	}
	return mean + (sample-mean)/4
}

func (s *stock) noteRoundTrip(took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roundTrip = blend(s.roundTrip, took)
}

// take waits for a job for a thread that has done with its last. It returns false once the stock is closed.
func (s *stock) take(thread int) (job stocked, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if began := s.began[thread]; !began.IsZero() {
		s.taskTime, s.began[thread], s.busy = blend(s.taskTime, time.Since(began)), time.Time{}, s.busy-1
		s.changed.Signal()
	}
	for len(s.jobs) == 0 && !s.closed {
		s.arrived.Wait()
	}
	if s.closed {
		return job, false
	}
	job, s.jobs = s.jobs[0], s.jobs[1:]
	s.began[thread], s.busy = time.Now(), s.busy+1
	return job, true
}

// ahead is how many jobs should be in stock.
func (s *stock) ahead() int {
	// A worker with nothing to do knows nothing of the next run's tasks.
	idle := s.busy+len(s.jobs) == 0
	if idle || s.taskTime <= 0 || s.taskTime > s.shelfLife/2 || s.roundTrip.Seconds() < negligibleTrip*s.taskTime.Seconds() {
		return 0
	}
	each := min(tripsAhead*s.roundTrip, s.shelfLife/2).Seconds() / s.taskTime.Seconds()
	return int(math.Ceil(min(each, mostAheadEach) * float64(len(s.began))))
}

// order waits until a request is due, and gives the number of jobs to ask for, or 0 once the stock is closed.
func (s *stock) order() (jobs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; !s.closed; s.changed.Wait() {
		jobs = min(len(s.began)+s.ahead()-s.busy-len(s.jobs)-s.ordered, wire.MostJobs)
		if s.singly {
			jobs = min(jobs, 1)
		}
		if jobs > 0 && (s.singly || s.ordered == 0) {
			s.ordered += jobs
			return jobs
		}
	}
	return 0
}

// receive ends an order with the jobs that came of it.
func (s *stock) receive(ordered int, jobs []stocked, singly bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ordered, s.singly, s.jobs = s.ordered-ordered, singly, append(s.jobs, jobs...)
	for range jobs {
		s.arrived.Signal()
	}
	s.changed.Signal()
}

// removeStale takes out the jobs that have waited too long. They show that tasks have become too long to fetch ahead.
func (s *stock) removeStale() (stale []stocked) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := slices.IndexFunc(s.jobs, func(job stocked) bool { return time.Since(job.since) < s.shelfLife })
	if fresh < 0 {
		fresh = len(s.jobs)
	}
	if stale, s.jobs = s.jobs[:fresh:fresh], s.jobs[fresh:]; len(stale) > 0 {
		s.taskTime = max(s.taskTime, s.shelfLife)
		s.changed.Signal()
	}
	return stale
}

func (s *stock) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.arrived.Broadcast()
	s.changed.Broadcast()
}
