package source

import (
	"context"
	"errors"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/retry"
	"github.com/nqueens/nqueens/store"
)

const (
	queryLimit    = 15 * time.Second
	leastPatience = 15 * time.Second
)

var pauses = retry.Pauses{First: 50 * time.Millisecond, Longest: 2 * time.Second}

// persist repeats a database step until it works or never can. A service outlasts any outage.
// A local count waits for as long as it has been running: a new one has somebody watching
// who should hear of the error, and an old one has not.
func (m *member) persist(ctx context.Context, step func(context.Context) error) error {
	var giveUp time.Time
	return pauses.Do(ctx, func() error { return m.attempt(ctx, step) }, func(err error) bool {
		first, distrusted := giveUp.IsZero(), errors.Is(err, model.ErrDistrusted)
		if first {
			giveUp = time.Now().Add(max(time.Since(m.started), leastPatience))
		}
		switch {
		case store.IsLasting(err) || !m.isService() && (distrusted || time.Now().After(giveUp)):
			return false
		case distrusted:
			m.config.Log.Warn("this host is distrusted and takes no work; see nqueens workers trust", "host", m.self.Host)
		default:
			m.config.Log.Warn("trouble with the database; holding on and trying again", "error", err)
			if first && m.config.OnOutage != nil {
				m.config.OnOutage(err)
			}
		}
		return true
	})
}

// attempt has no time limit in a local count, whose steps include summing the whole run.
func (m *member) attempt(ctx context.Context, step func(context.Context) error) error {
	if !m.isService() {
		return step(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	return step(ctx)
}

func (m *member) isService() bool { return m.self.Role == model.RoleWorker }
