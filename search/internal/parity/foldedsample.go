package parity

import (
	"context"
	"math/rand/v2"
)

// SampleFoldedCount is SampleCount for half-turn solutions.
func (s *Solver) SampleFoldedCount(ctx context.Context, split *FoldedSplit, random *rand.Rand) float64 {
	piece, scale := pick(random, split.randomUnit, likelyFoldedCount)
	count, _ := s.folded.count(piece, ctx.Done()).big().Float64()
	return scale * count
}

// SampleFoldedSeconds is SampleSeconds for half-turn solutions.
func (s *Solver) SampleFoldedSeconds(ctx context.Context, split *FoldedSplit, random *rand.Rand) float64 {
	draw, watch := split.randomUnit, newFoldedStopwatch(split.rule.board.n, random)
	if vector, ok := s.folded.(*foldedKernel); ok {
		draw, vector.watch = split.randomTile, watch
		defer func() { vector.watch = nil }()
	}
	piece, scale := pick(random, draw, likelyFoldedCost)
	return scale * watch.seconds(func() { s.folded.count(piece, ctx.Done()) })
}

// randomTile also returns the inverse of the tile's chance.
func (s *FoldedSplit) randomTile(random *rand.Rand) (tile, float64) {
	return s.tile(random.Int64N(s.tiles)), float64(s.tiles)
}

func (s *FoldedSplit) randomUnit(random *rand.Rand) (tile, float64) {
	t, scale := s.randomTile(random)
	return t.randomUnit(random), scale * float64(t.units())
}
