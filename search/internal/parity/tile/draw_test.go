package tile

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPickIsUnbiasedWhateverTheGuess(t *testing.T) {
	split := NewSplit(AllOpen(14), false, 500)
	units := func(t Tile) float64 { return float64(len(t.EvenRows) * len(t.OddRows)) }
	var want float64
	for number := range split.tiles {
		want += units(split.tile(number))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, guess := range map[string]func(Tile) float64{
		"cost":     LikelyCost,
		"perverse": func(t Tile) float64 { return 1 / (4 + units(t)) },
	} {
		for piece, draw := range map[string]func(*rand.Rand) (Tile, float64){"tile": split.RandomTile, "unit": split.RandomUnit} {
			const samples = 600
			var got float64
			for range samples {
				picked, scale := Pick(random, draw, guess)
				got += scale * units(picked) / samples
			}
			if math.Abs(got/want-1) > 0.08 {
				t.Errorf("%ss picked by the %s guess put the units at %.0f, not %.0f", piece, name, got, want)
			}
		}
	}
}
