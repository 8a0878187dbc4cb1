package gpu

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Cards is some GPUs that solvers take turns on. A turn lasts for a whole chunk, so one card counts all of it.
type Cards struct {
	all   []*Card
	turns chan *Kernel

	checking sync.Mutex
	checked  map[tile.Known]bool
}

// NewCards shares out open cards.
func NewCards(all []*Card) *Cards {
	c := &Cards{all: all, turns: make(chan *Kernel, len(all)*Streams), checked: map[tile.Known]bool{}}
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

// Check has every card count a known tile, unless they have already.
func (c *Cards) Check(ctx context.Context, known tile.Known) error {
	c.checking.Lock()
	defer c.checking.Unlock()
	if c.checked[known] {
		return nil
	}
	if err := c.countKnown(ctx, known); err != nil {
		return err
	}
	c.checked[known] = true
	return nil
}

// SelfCheck has every card count a small known tile. After some errors of the driver's a card
// fails all that follows, so here those are failed checks too.
func (c *Cards) SelfCheck(ctx context.Context) error {
	err := c.countKnown(ctx, tile.Known{N: tile.SmallestKnown})
	if err != nil && ctx.Err() == nil && !errors.Is(err, tile.ErrSelfCheck) {
		return fmt.Errorf("%w: %w", tile.ErrSelfCheck, err)
	}
	return err
}

func (c *Cards) countKnown(ctx context.Context, known tile.Known) error {
	t := known.Tile()
	for _, card := range c.all {
		got, err := (&Kernel{card: card}).Count(ctx, t)
		if err != nil {
			return err
		}
		if err := known.Compare(card.String(), got); err != nil {
			return err
		}
	}
	return nil
}
