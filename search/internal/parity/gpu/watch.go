package gpu

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Count gives a tile's weighted solutions, and its share of the card's time. It returns as soon
// as ctx ends, even if the driver never does; the tile must not be changed afterwards.
func (c *Card) Count(ctx context.Context, t *Work) (tile.Uint128, time.Duration, error) {
	if c.hung.Err() != nil {
		return tile.Uint128{}, 0, c.hangError()
	}
	var w *workspace
	select {
	case w = <-c.idle:
	case <-c.hung.Done():
		return tile.Uint128{}, 0, c.hangError()
	case <-ctx.Done():
		return tile.Uint128{}, 0, ctx.Err()
	}
	var count tile.Uint128
	var spent time.Duration
	done := make(chan error, 1)
	go func() {
		began := c.clock.add(+1, time.Now)
		err := c.context.Do(func() (err error) {
			defer func() { // no caller could recover on this goroutine
				if cause := recover(); cause != nil {
					err = errors.Join(fmt.Errorf("the search panicked: %v", cause), w.stream.Wait())
				}
			}()
			count, err = w.count(ctx, t)
			return err
		})
		spent = c.clock.add(-1, time.Now) - began
		c.idle <- w
		done <- err
	}()
	// The watch goes on after ctx has ended, or a card that hangs with a task that is no longer wanted would go unnoticed.
	outcome := make(chan error, 1)
	go func() { outcome <- w.watch(done) }()
	select {
	case err := <-outcome:
		if err != nil {
			return tile.Uint128{}, 0, err
		}
		return count, spent, nil
	case <-ctx.Done():
		return tile.Uint128{}, 0, ctx.Err()
	}
}

// hangSeconds is far longer than any launch takes.
const hangSeconds = 30

// watch gives up on the whole card if no launch ends for hangSeconds. It counts ticks,
// so that a process which was suspended does not take that for a hang.
func (w *workspace) watch(done <-chan error) error {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for launches, still := w.launches.Load(), 0; still < hangSeconds; {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("%s: %w", w.Card, err)
			}
			return nil
		case <-ticker.C:
			still++
			if now := w.launches.Load(); now != launches {
				launches, still = now, 0
			}
		}
	}
	w.noteHang()
	return w.hangError()
}

func (c *Card) hangError() error { return fmt.Errorf("%s has not answered for %d s", c, hangSeconds) }
