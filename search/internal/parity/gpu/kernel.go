package gpu

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Kernel counts on a GPU. It shares the routes and lattices of the vector kernels, but none of their search.
type Kernel struct {
	card       *Card
	spent      time.Duration // of the card's time
	levelNodes uint64        // see Work.LevelNodes
	colours    grid.Colours
	lattice    grid.Lattice
}

// Sum does some work, which must not be changed afterwards.
func (k *Kernel) Sum(ctx context.Context, work *Work) (tile.Uint128, error) {
	work.LevelNodes = k.levelNodes
	sum, spent, err := k.card.Count(ctx, work)
	k.spent += spent
	return sum, err
}

// TableRoom is how many entries the two tables should have at most. The levels need the rest of the memory.
func (k *Kernel) TableRoom() int { return int(k.card.arenaNodes) }

// String names the card.
func (k *Kernel) String() string { return k.card.name }
