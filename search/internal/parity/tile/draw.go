package tile

import "math/rand/v2"

// A piece is picked from this many drawn evenly, which costs far less than solving one.
const candidatesPerSample = 96

// RandomTile also returns the inverse of the tile's chance.
func (s *Split) RandomTile(random *rand.Rand) (Tile, float64) {
	return s.tile(random.Int64N(s.tiles)), float64(s.tiles)
}

// RandomUnit also returns the inverse of the unit's chance.
func (s *Split) RandomUnit(random *rand.Rand) (Tile, float64) {
	t, scale := s.RandomTile(random)
	return t.RandomUnit(random), scale * float64(t.Units())
}

func (t Tile) RandomUnit(random *rand.Rand) Tile {
	t.EvenRows, t.OddRows = t.EvenRows[random.IntN(len(t.EvenRows)):][:1], t.OddRows[random.IntN(len(t.OddRows)):][:1]
	return t
}

// Pick favours the pieces that guess rates highly, by resampled importance sampling.
// Any measure of the piece, times scale, averages to its sum over all pieces. That
// holds for every positive guess; a good one only lessens the scatter.
func Pick[Piece any](random *rand.Rand, draw func(*rand.Rand) (Piece, float64), guess func(Piece) float64) (picked Piece, scale float64) {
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
