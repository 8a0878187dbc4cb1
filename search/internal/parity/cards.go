package parity

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/nqueens/nqueens/search/internal/gpu"
)

// Cards is some GPUs that solvers take turns on. A turn lasts for a whole chunk, so one card counts all of it.
type Cards struct {
	all   []*gpu.Card
	turns chan *cardKernel

	checking sync.Mutex
	checked  uint64 // a bit for each size of board
}

// NewCards shares out open cards.
func NewCards(all []*gpu.Card) *Cards {
	c := &Cards{all: all, turns: make(chan *cardKernel, len(all)*gpu.Streams)}
	for i := range cap(c.turns) {
		c.turns <- &cardKernel{card: all[i%len(all)]}
	}
	return c
}

// onCard waits for a turn, and notes how much of the card's time the work takes.
func (s *Solver) onCard(ctx context.Context, work func(*cardKernel) error) error {
	select {
	case k := <-s.cards.turns:
		before := k.spent
		defer func() {
			s.cardTime += k.spent - before
			s.cards.turns <- k
		}()
		return work(k)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// check has every card count a known tile, once for each size.
func (c *Cards) check(ctx context.Context, n int) error {
	c.checking.Lock()
	defer c.checking.Unlock()
	if c.checked>>n&1 == 1 {
		return nil
	}
	if err := c.countKnown(ctx, n); err != nil {
		return err
	}
	c.checked |= 1 << n
	return nil
}

// SelfCheck has every card count a small known tile. After some errors of the driver's a card
// fails all that follows, so here those are failed checks too.
func (c *Cards) SelfCheck(ctx context.Context) error {
	err := c.countKnown(ctx, smallestKnownTile)
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrSelfCheck) {
		return fmt.Errorf("%w: %w", ErrSelfCheck, err)
	}
	return err
}

func (c *Cards) countKnown(ctx context.Context, n int) error {
	for _, card := range c.all {
		got, err := (&cardKernel{card: card}).count(ctx, knownTile(n))
		if err != nil {
			return err
		}
		if err := compareKnown(card.String(), n, got); err != nil {
			return err
		}
	}
	return nil
}
