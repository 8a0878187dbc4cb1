package parity

import (
	"context"
	"math/rand/v2"
	"runtime"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// SampleCount solves one random unit. It does so on the processor, since a unit would leave a card all but idle.
func (s Split) SampleCount(ctx context.Context, on *method.Thread, random *rand.Rand) float64 {
	if s.Empty() {
		return 0
	}
	unit, scale := tile.Pick(random, s.RandomUnit, tile.LikelyCount)
	count, _ := onProcessor(ctx, on, unit).Big().Float64()
	return scale * count
}

// SampleSeconds times one random tile or, for the plain kernel, which shares no work between them, one unit.
func (s Split) SampleSeconds(ctx context.Context, on *method.Thread, random *rand.Rand) (float64, error) {
	switch {
	case s.Empty():
		return 0, nil
	case s.usesCards(on):
		piece, scale := tile.Pick(random, s.RandomTile, tile.LikelyCost)
		before := on.CardTime()
		err := on.OnCard(ctx, func(card *gpu.Kernel) error {
			_, err := card.Count(ctx, piece)
			return err
		})
		return scale * (on.CardTime() - before).Seconds(), err
	case on.Vectors != nil:
		piece, scale := tile.Pick(random, s.RandomTile, tile.LikelyCost)
		return scale * on.Vectors.Seconds(piece, ctx.Done(), random), nil
	}
	unit, scale := tile.Pick(random, s.RandomUnit, tile.LikelyCost)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	plain.Count(unit, ctx.Done())
	return scale * (cputime.Thread() - start).Seconds(), nil
}
