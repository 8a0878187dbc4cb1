package scheduler

import (
	"sync"
	"time"
)

// graceBeats is how long workers get to report back after the database was away.
const graceBeats = 2

// contact tells a silent worker from a database that could not listen. It goes
// by the scheduler's own heartbeats, since a frozen database gives no errors.
type contact struct {
	// grace is also the longest silence that does not count as an outage.
	grace time.Duration

	mu          sync.Mutex
	since, last time.Time
	// clock is the database's, as it was read at clockRead.
	clock, clockRead time.Time
}

// note is called for each heartbeat that the database took.
func (c *contact) note() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if now.Sub(c.last) > c.grace {
		c.since = now
	}
	c.last = now
}

// noteClock counts a step of the database's clock as an outage, since every worker then looks lost until its next beat.
func (c *contact) noteClock(clock time.Time) (stepped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if stepped = !c.clock.IsZero() && (clock.Sub(c.clock)-now.Sub(c.clockRead)).Abs() > max(c.grace, time.Second); stepped {
		c.since = now
	}
	c.clock, c.clockRead = clock, now
	return stepped
}

// steady reports whether the database has been listening long enough to have heard every worker.
func (c *contact) steady() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.last) <= c.grace && time.Since(c.since) > c.grace
}
