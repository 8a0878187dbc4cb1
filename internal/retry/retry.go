// Package retry repeats a step that has failed, after pauses that double.
package retry

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Pauses is how long to wait between attempts. Each pause is off by up to half, or all workers would come back at once.
type Pauses struct{ First, Longest time.Duration }

// Do repeats step until it works, or again is false of its error, or ctx ends.
func (p Pauses) Do(ctx context.Context, step func() error, again func(error) bool) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval, pauses.Multiplier = min(p.First, p.Longest), p.Longest, 2
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		if err = step(); err != nil && (ctx.Err() != nil || !again(err)) {
			err = backoff.Permanent(err)
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
