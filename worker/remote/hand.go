package remote

import (
	"context"
	"sync"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/worker"
)

// hand is a worker's jobs, from when they come until the gateway has their answers.
type hand struct {
	mu    sync.Mutex
	byKey map[string]holding
	keys  map[string]string // by ticket
}

type holding struct {
	wire.Job
	abandon context.CancelFunc
}

func newHand() *hand { return &hand{byKey: map[string]holding{}, keys: map[string]string{}} }

// hold gives the job's context, unless it is in hand already. A worker that was thought
// lost or too slow may be given its own job again.
func (h *hand) hold(ctx context.Context, job wire.Job) (wanted context.Context, fresh bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, already := h.byKey[job.Key]; already {
		return nil, false
	}
	wanted, abandon := context.WithCancel(ctx)
	h.byKey[job.Key], h.keys[job.Ticket] = holding{job, abandon}, job.Key
	return wanted, true
}

// find goes by the job's key, which an assignment has for its run's random identifier.
func (h *hand) find(job worker.Assignment) (holding, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	held, ok := h.byKey[job.Run.UID]
	return held, ok
}

func (h *hand) abandon(tickets ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, ticket := range tickets {
		if key, ok := h.keys[ticket]; ok {
			h.byKey[key].abandon()
		}
	}
}

func (h *hand) release(ticket string) {
	h.abandon(ticket)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.byKey, h.keys[ticket])
	delete(h.keys, ticket)
}

func (h *hand) tickets() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	tickets := make([]string, 0, len(h.keys))
	for ticket := range h.keys {
		tickets = append(tickets, ticket)
	}
	return tickets
}
