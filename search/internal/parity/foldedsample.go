package parity

import (
	"context"
	"math/rand/v2"
)

// SampleFoldedCount is SampleCount for half-turn solutions.
func (s *Solver) SampleFoldedCount(ctx context.Context, split *FoldedSplit, random *rand.Rand) float64 {
	piece, scale := split.pickPiece(random, split.randomUnit, likelyFoldedCount)
	count, _ := s.folded.count(piece, ctx.Done()).big().Float64()
	return scale * count
}

// SampleFoldedSeconds is SampleSeconds for half-turn solutions.
func (s *Solver) SampleFoldedSeconds(ctx context.Context, split *FoldedSplit, random *rand.Rand) float64 {
	draw, watch := split.randomUnit, newFoldedStopwatch(split.rule.board.n, random)
	if vector, ok := s.folded.(*foldedKernel); ok {
		draw, vector.watch = split.randomRows, watch
		defer func() { vector.watch = nil }()
	}
	piece, scale := split.pickPiece(random, draw, func(t tile) float64 { return float64(t.units()) * (likelyFoldedCount(t) + 0.1) })
	return scale * watch.seconds(func() { s.folded.count(piece, ctx.Done()) })
}

// randomRows is a tile, and the inverse of its chance. An even board's still lacks its Co, which are costly to list.
func (s *FoldedSplit) randomRows(random *rand.Rand) (tile, float64) {
	number := random.Int64N(s.tiles)
	if blocks, ok := s.tiling.(*rowBlocks); ok {
		return blocks.rows(number), float64(s.tiles)
	}
	return s.tile(number), float64(s.tiles)
}

func (s *FoldedSplit) randomUnit(random *rand.Rand) (tile, float64) {
	t, scale := s.randomRows(random)
	return t.randomUnit(random), scale * float64(t.units())
}

// pickPiece is pick, and then one piece of those that a kernel would cut the tile into.
func (s *FoldedSplit) pickPiece(random *rand.Rand, draw func(*rand.Rand) (tile, float64), guess func(tile) float64) (tile, float64) {
	t, scale := pick(random, draw, guess)
	if blocks, ok := s.tiling.(*rowBlocks); ok {
		t = blocks.withCols(t)
	}
	pieces, co := t.byInnerColumns(outerColumns), random.IntN(len(t.oddCols))
	for ; co >= len(pieces[0].oddCols); pieces = pieces[1:] {
		co -= len(pieces[0].oddCols)
	}
	return pieces[0], scale * float64(len(t.oddCols)) / float64(len(pieces[0].oddCols))
}
