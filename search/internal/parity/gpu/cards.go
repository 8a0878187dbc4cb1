package gpu

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Turns is how many chunks a card takes at once. That is more than its Streams, since the host takes about as long
// to lay out a small rolled tile as the card does to count it.
const Turns = 5

// Cards is some GPUs that solvers take turns on. A turn lasts for a whole chunk, so one card counts all of it.
type Cards struct {
	all   []*Card
	turns chan *Kernel

	checking sync.Mutex
	passed   map[string]bool
}

// NewCards shares out open cards.
func NewCards(all []*Card) *Cards {
	c := &Cards{all: all, turns: make(chan *Kernel, len(all)*Turns), passed: map[string]bool{}}
	for i := range cap(c.turns) {
		c.turns <- &Kernel{card: all[i%len(all)]}
	}
	return c
}

// Count is the number of cards.
func (c *Cards) Count() int { return len(c.all) }

// TakeTurn waits for room on a card, and says how much of the card's time the work took.
func (c *Cards) TakeTurn(ctx context.Context, work func(*Kernel) error) (time.Duration, error) {
	select {
	case k := <-c.turns:
		defer func() { c.turns <- k }()
		k.spent = 0
		err := work(k)
		return k.spent, err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// PassOnce runs a check on every card, unless one of that name has passed.
func (c *Cards) PassOnce(name string, check func(*Kernel) error) error {
	c.checking.Lock()
	defer c.checking.Unlock()
	if c.passed[name] {
		return nil
	}
	err := c.onEach(check)
	c.passed[name] = err == nil
	return err
}

// Check has every card count a known tile, unless they have already.
func (c *Cards) Check(ctx context.Context, known tile.Known) error {
	return c.PassOnce(fmt.Sprint("a tile of n=", known.N), func(k *Kernel) error { return k.countKnown(ctx, known) })
}

// SelfCheck has every card count a small known tile. After some errors of the driver's a card
// fails all that follows, so here those are failed checks too.
func (c *Cards) SelfCheck(ctx context.Context) error {
	err := c.onEach(func(k *Kernel) error { return k.countKnown(ctx, tile.Known{N: tile.SmallestKnown}) })
	if err != nil && ctx.Err() == nil && !errors.Is(err, tile.ErrSelfCheck) {
		return fmt.Errorf("%w: %w", tile.ErrSelfCheck, err)
	}
	return err
}

func (c *Cards) onEach(check func(*Kernel) error) error {
	for _, card := range c.all {
		if err := check(&Kernel{card: card}); err != nil {
			return err
		}
	}
	return nil
}

func (k *Kernel) countKnown(ctx context.Context, known tile.Known) error {
	got, err := k.Count(ctx, known.Tile())
	if err != nil {
		return err
	}
	return known.Compare(k.String(), got)
}
