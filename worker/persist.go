package worker

import (
	"context"
	"errors"
	"time"

	"github.com/nqueens/nqueens/store"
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
func (s *shift) persist(ctx context.Context, step func(context.Context) error) error {
	service := s.self.Role == store.RoleWorker
	giveUp := time.Now().Add(max(time.Since(s.started), leastPatience))
	for pause := firstRetryPause; ; pause = min(2*pause, longestRetryWait) {
		err := s.attempt(ctx, step)
		distrusted := errors.Is(err, store.ErrDistrusted)
		switch {
		case err == nil || store.IsLasting(err) || ctx.Err() != nil:
			return err
		case !service && (distrusted || time.Now().After(giveUp)):
			return err
		case distrusted:
			s.log.Warn("this host is distrusted and takes no work; see nqueens workers trust", "host", s.self.Host)
		default:
			s.log.Warn("trouble with the database; holding on and trying again", "error", err)
			if pause == firstRetryPause && s.config.OnOutage != nil {
				s.config.OnOutage(err)
			}
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// attempt has no time limit in a local count, whose steps include summing the whole run.
func (s *shift) attempt(ctx context.Context, step func(context.Context) error) error {
	if s.self.Role != store.RoleWorker {
		return step(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	return step(ctx)
}
