package parity

import (
	"context"
	"math/rand/v2"
)

// A piece is picked from this many drawn evenly, which costs far less than solving one.
const candidatesPerSample = 96

// SampleCount solves one random unit, and returns an unbiased estimate of the
// split's whole count. It means nothing if ctx has ended.
func (s *Solver) SampleCount(ctx context.Context, split *Split, random *rand.Rand) float64 {
	if split.tiles == 0 {
		return 0
	}
	unit, scale := pick(random, split.randomUnit, likelyCount)
	count, _ := s.kernel.count(unit, ctx.Done()).big().Float64()
	return scale * count
}

// SampleSeconds times one random piece, and returns an unbiased estimate of the
// whole split's CPU time.
func (s *Solver) SampleSeconds(ctx context.Context, split *Split, random *rand.Rand) float64 {
	if split.tiles == 0 {
		return 0
	}
	// The plain kernel takes a unit at a time, but the vector kernel shares work across a tile.
	draw, watch := split.randomUnit, newStopwatch(split.board.n, random)
	if vector, ok := s.kernel.(*vectorKernel); ok {
		draw, vector.watch = split.randomTile, watch
		defer func() { vector.watch = nil }()
	}
	piece, scale := pick(random, draw, likelyCost)
	return scale * watch.seconds(func() { s.kernel.count(piece, ctx.Done()) })
}

// SampleCardSeconds is SampleSeconds for a solver with cards, and is of their time. Its counts are
// sampled on the processor, since a single unit would leave a card all but idle.
func (s *Solver) SampleCardSeconds(ctx context.Context, split *Split, random *rand.Rand) (float64, error) {
	if split.tiles == 0 {
		return 0, nil
	}
	piece, scale := pick(random, split.randomTile, likelyCost)
	before := s.cardTime
	err := s.onCard(ctx, func(k *cardKernel) error {
		_, err := k.count(ctx, piece)
		return err
	})
	return scale * (s.cardTime - before).Seconds(), err
}

// randomTile also returns the inverse of the tile's chance.
func (s *Split) randomTile(random *rand.Rand) (tile, float64) {
	return s.tile(random.Int64N(s.tiles)), float64(s.tiles)
}

// randomUnit also returns the inverse of the unit's chance.
func (s *Split) randomUnit(random *rand.Rand) (tile, float64) {
	t, scale := s.randomTile(random)
	return t.randomUnit(random), scale * float64(t.units())
}

func (t tile) units() int { return len(t.evenRows) * len(t.oddRows) }

func (t tile) randomUnit(random *rand.Rand) tile {
	t.evenRows, t.oddRows = t.evenRows[random.IntN(len(t.evenRows)):][:1], t.oddRows[random.IntN(len(t.oddRows)):][:1]
	return t
}

// pick favours the pieces that guess rates highly, by resampled importance sampling.
// Any measure of the piece, times scale, averages to its sum over all pieces. That
// holds for every positive guess; a good one only lessens the scatter.
func pick(random *rand.Rand, draw func(*rand.Rand) (tile, float64), guess func(tile) float64) (picked tile, scale float64) {
	var total, pickedGuess float64
	for range candidatesPerSample {
		candidate, standsFor := draw(random)
		guessed := guess(candidate)
		total += standsFor * guessed
		if random.Float64()*total <= standsFor*guessed {
			picked, pickedGuess = candidate, guessed
		}
	}
	return picked, total / candidatesPerSample / pickedGuess
}
