package method

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// Thread is what one goroutine counts with.
type Thread struct {
	Vectors *vector.Kernel // nil for a portable kernel
	Cards   *gpu.Cards     // nil unless the kernel runs on cards
	// Plainly asks a split that has no vector kernels for its plain search.
	Plainly bool

	cardTime time.Duration
}

// OnCard waits for room on a card, and charges the thread for the card's time.
func (t *Thread) OnCard(ctx context.Context, work func(*gpu.Kernel) error) error {
	spent, err := t.Cards.TakeTurn(ctx, work)
	t.cardTime += spent
	return err
}

// CardTime is how much of the cards' time the thread has used.
func (t *Thread) CardTime() time.Duration { return t.cardTime }
