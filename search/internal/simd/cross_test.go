package simd

import (
	"math/rand/v2"
	"testing"
)

func TestCrossSum(t *testing.T) {
	if Name() == "" {
		t.Skip("this build has no vector kernel")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		stride := NarrowLanes * (1 + round%5)
		a, b := make([]uint16, NarrowLanes*stride), make([]uint16, NarrowLanes*stride)
		var weights Weights
		var want uint64
		for i := range NarrowLanes {
			for j := range NarrowLanes {
				x, y, weight := uint64(crossLimit-1), uint64(crossLimit-1), uint64(8)
				if round > 0 { // the first round is the worst case
					x, y, weight = random.Uint64N(x), random.Uint64N(y), random.Uint64N(weight+1)
				}
				a[i*stride+j], b[j*stride+i], weights[i][j] = uint16(x), uint16(y), uint16(weight)
				want += x * y * weight
			}
		}
		if got, exact := CrossSum(a, b, stride, &weights); got != want || !exact {
			t.Fatalf("round %d: got %d, %t; want %d", round, got, exact, want)
		}
		[][]uint16{a, b}[round%2][random.IntN(NarrowLanes)*stride+random.IntN(NarrowLanes)] = crossLimit << (round / 2 % 4)
		if _, exact := CrossSum(a, b, stride, &weights); exact {
			t.Fatalf("round %d: a large count went unnoticed", round)
		}
	}
}
