package gateway

import (
	"context"
	"slices"
	"sync"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// mostMatching is how many messages are on their way to a request at once.
const mostMatching = 8

// asker is a request's wait for one job.
type asker struct {
	guest  guest
	worker model.Process
	// reply gets one value once the asker has been picked from the line.
	reply chan offer
}

// offer is a job or a refusal. With neither, the asker should get in line again.
type offer struct {
	job *wire.Job
	err error
}

// line is the requests that wait. Tokens take turns, so that none can crowd out the others by asking more often.
type line struct {
	mu       sync.Mutex
	turns    []string // token IDs
	byToken  map[string][]*asker
	able     [search.PlanVersion + 1]int // how many askers know each plan version
	matching int                         // messages that have not picked their asker yet
	changed  chan struct{}               // closed, and replaced, when demand may have grown
}

func newLine() *line { return &line{byToken: map[string][]*asker{}, changed: make(chan struct{})} }

func (l *line) length() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.able[1]
}

func (l *line) count(a *asker, step int) {
	for version := 1; version <= min(a.worker.PlanVersion, search.PlanVersion); version++ {
		l.able[version] += step
	}
}

func (l *line) wake() {
	close(l.changed)
	l.changed = make(chan struct{})
}

func (l *line) join(a *asker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.byToken[a.guest.ID]) == 0 {
		l.turns = append(l.turns, a.guest.ID)
	}
	l.byToken[a.guest.ID] = append(l.byToken[a.guest.ID], a)
	l.count(a, +1)
	l.wake()
}

// leave returns false if the asker has been picked, and so will get a reply.
func (l *line) leave(a *asker) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	index := slices.Index(l.byToken[a.guest.ID], a)
	if index >= 0 {
		l.remove(a.guest.ID, index)
	}
	return index >= 0
}

// remove also sends the token to the back.
func (l *line) remove(token string, index int) {
	l.count(l.byToken[token][index], -1)
	turn := slices.Index(l.turns, token)
	l.turns = slices.Delete(l.turns, turn, turn+1)
	if l.byToken[token] = slices.Delete(l.byToken[token], index, index+1); len(l.byToken[token]) > 0 {
		l.turns = append(l.turns, token)
	} else {
		delete(l.byToken, token)
	}
}

// pick takes the first asker that knows a plan version and that suits, or returns nil.
func (l *line) pick(planVersion int, suits func(model.Process) bool) *asker {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, token := range l.turns {
		askers := l.byToken[token]
		if first := askers[0].worker; first.Borrowed() && !suits(first) { // its machines are all one host
			continue
		}
		if index := slices.IndexFunc(askers, func(a *asker) bool { return a.worker.PlanVersion >= planVersion && suits(a.worker) }); index >= 0 {
			picked := askers[index]
			l.remove(token, index)
			return picked
		}
	}
	return nil
}

// expect notes that a message is on its way to an asker, until the result is first called.
func (l *line) expect() (arrived func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.matching++
	return sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.matching--
		l.wake()
	})
}

// awaitDemand returns once there is an asker for one more message of a plan version, or ctx has ended.
func (l *line) awaitDemand(ctx context.Context, planVersion int) {
	for ctx.Err() == nil {
		l.mu.Lock()
		wanted, changed := l.matching < min(l.able[planVersion], mostMatching), l.changed
		l.mu.Unlock()
		if wanted {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
