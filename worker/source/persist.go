package source

import (
	"context"
	"errors"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const (
	queryLimit       = 15 * time.Second
	firstRetryPause  = 50 * time.Millisecond
	longestRetryWait = 2 * time.Second
	leastPatience    = 15 * time.Second
)

// persist repeats a database step until it works or never can. A service outlasts any outage.
// A local count waits for as long as it has been running: a new one has somebody watching
// who should hear of the error, and an old one has not.
func (m *member) persist(ctx context.Context, step func(context.Context) error) error {
	service := m.isService()
	var giveUp time.Time
	for pause := firstRetryPause; ; pause = min(2*pause, longestRetryWait) {
		err := m.attempt(ctx, step)
		if giveUp.IsZero() {
			giveUp = time.Now().Add(max(time.Since(m.started), leastPatience))
		}
		distrusted := errors.Is(err, model.ErrDistrusted)
		switch {
		case err == nil || store.IsLasting(err) || ctx.Err() != nil:
			return err
		case !service && (distrusted || time.Now().After(giveUp)):
			return err
		case distrusted:
			m.config.Log.Warn("this host is distrusted and takes no work; see nqueens workers trust", "host", m.self.Host)
		default:
			m.config.Log.Warn("trouble with the database; holding on and trying again", "error", err)
			if pause == firstRetryPause && m.config.OnOutage != nil {
				m.config.OnOutage(err)
			}
		}
		if !worker.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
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
