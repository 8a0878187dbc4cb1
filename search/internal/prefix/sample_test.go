package prefix

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/search/internal/method"
)

func TestRandomSubtreesAverageToTheWholeTree(t *testing.T) {
	for _, c := range []struct {
		n      int
		turn   Turn
		closed uint32 // in the second row
	}{{8, NoTurn, 0}, {9, NoTurn, 0}, {9, NoTurn, 0b1101}, {12, HalfTurn, 0}, {13, HalfTurn, 0}, {16, QuarterTurn, 0}, {17, QuarterTurn, 0}} {
		open := make([]uint32, c.n)
		for row := range open {
			open[row] = 1<<c.n - 1
		}
		open[1] &^= c.closed
		for _, secondPass := range []bool{false, true} {
			split, random := NewSplit(open, c.turn, secondPass, 1), rand.New(rand.NewPCG(1, 2))
			whole, err := split.Count(t.Context(), new(method.Thread), 0)
			if err != nil {
				t.Fatal(err)
			}
			const samples = 4000
			var got float64
			for range samples {
				got += split.weigh(t.Context(), split.randomSubtree(random, 500)) / samples
			}
			if want := float64(whole.Int64()); math.Abs(got/want-1) > 0.1 {
				t.Errorf("%+v, second pass %t: samples average %.1f, not %.0f", c, secondPass, got, want)
			}
		}
	}
}
