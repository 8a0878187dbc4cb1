package gateway

import (
	"context"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

const (
	// commitGap lets the answers of many workers share a commit.
	commitGap = 20 * time.Millisecond
	// A commit that has this many answers takes no more requests.
	fullCommit = 4096
)

// recorder stores answers: at once when few come, and otherwise together.
type recorder struct {
	db *store.DB

	mu      sync.Mutex
	filling map[string]*commit // by the run's random identifier
	next    time.Time          // when the next commit may start
}

type commit struct {
	answers  []model.Answer
	requests int
	done     chan struct{}
	err      error
}

// record returns once the answers would survive a crash.
func (r *recorder) record(run model.Run, answers []model.Answer) error {
	r.mu.Lock()
	c := r.filling[run.UID]
	if c == nil || len(c.answers) >= fullCommit {
		c = &commit{done: make(chan struct{})}
		r.filling[run.UID] = c
		time.AfterFunc(time.Until(r.next), func() { r.write(run, c) })
	}
	c.answers, c.requests = append(c.answers, answers...), c.requests+1
	r.mu.Unlock()
	<-c.done
	return c.err
}

func (r *recorder) write(run model.Run, c *commit) {
	defer close(c.done)
	r.mu.Lock()
	if r.filling[run.UID] == c {
		delete(r.filling, run.UID)
	}
	// A lone worker, whose every request waits for the last, would gain nothing by a pause.
	if r.next = time.Now().Add(commitGap / 10); c.requests > 1 {
		r.next = time.Now().Add(commitGap)
	}
	r.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), queryLimit)
	defer cancel()
	c.err = r.db.Record(ctx, run, c.answers...)
}
