// Package hand keeps track of the jobs that a Source has, from when they come until their answers are stored.
package hand

import (
	"context"
	"sync"

	"github.com/nqueens/nqueens/worker"
)

// Key tells a job from all others.
type Key struct {
	Run         string // its random identifier
	Task, Round int64
}

// KeyOf is an assignment's key.
func KeyOf(job worker.Assignment) Key { return Key{job.Run.UID, job.Task, job.Round} }

// Hand is some jobs, each with what its Source knows of it. It is safe for concurrent use, and starts empty.
type Hand[Details any] struct {
	mu   sync.Mutex
	jobs map[Key]holding[Details]
}

type holding[Details any] struct {
	details Details
	abandon context.CancelFunc
}

// Hold gives the job a Wanted that ends with ctx, unless it is in hand already. A worker
// that was thought lost or too slow may be given its own job again.
func (h *Hand[Details]) Hold(ctx context.Context, job worker.Assignment, details Details) (held worker.Assignment, fresh bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, already := h.jobs[KeyOf(job)]; already {
		return job, false
	}
	if h.jobs == nil {
		h.jobs = map[Key]holding[Details]{}
	}
	wanted, abandon := context.WithCancel(ctx)
	job.Wanted, h.jobs[KeyOf(job)] = wanted, holding[Details]{details, abandon}
	return job, true
}

// Find looks for a job.
func (h *Hand[Details]) Find(key Key) (Details, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	held, ok := h.jobs[key]
	return held.details, ok
}

// Len is the number of jobs.
func (h *Hand[Details]) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.jobs)
}

// All is a copy of what is in hand.
func (h *Hand[Details]) All() map[Key]Details {
	h.mu.Lock()
	defer h.mu.Unlock()
	all := make(map[Key]Details, len(h.jobs))
	for key, held := range h.jobs {
		all[key] = held.details
	}
	return all
}

// Abandon ends a job's Wanted. It stays in hand until its thread gives it up.
func (h *Hand[Details]) Abandon(key Key) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if held, ok := h.jobs[key]; ok {
		held.abandon()
	}
}

// Release ends a job's Wanted, and forgets it.
func (h *Hand[Details]) Release(key Key) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if held, ok := h.jobs[key]; ok {
		held.abandon()
		delete(h.jobs, key)
	}
}
