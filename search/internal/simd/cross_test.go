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
		a, b := new(Square), new(Square)
		var weights Weights
		var want uint64
		for i := range Lanes16 {
			for j := range Lanes16 {
				x, y, weight := uint64(crossLimit-1), uint64(crossLimit-1), uint64(8)
				if round > 0 { // the first round is the worst case
					x, y, weight = random.Uint64N(x), random.Uint64N(y), random.Uint64N(weight+1)
				}
				a[i*Lanes16+j], b[j*Lanes16+i], weights[i][j] = uint16(x), uint16(y), uint16(weight)
				want += x * y * weight
			}
		}
		if got, exact := CrossSum(a, b, &weights); got != want || !exact {
			t.Fatalf("round %d: got %d, %t; want %d", round, got, exact, want)
		}
		[]*Square{a, b}[round%2][random.IntN(Lanes16)*Lanes16+random.IntN(Lanes16)] = crossLimit << (round / 2 % 4)
		if _, exact := CrossSum(a, b, &weights); exact {
			t.Fatalf("round %d: a large count went unnoticed", round)
		}
	}
}
