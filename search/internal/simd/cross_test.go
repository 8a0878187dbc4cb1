package simd

import "testing"

func TestCrossSum8(t *testing.T) {
	forEachSteps[uint8](t, func(t *testing.T, _ *Steps) {
		testCrossSum(t, 255, []uint8{255}, func(a, b []uint8, w *Weights) (uint64, bool) { return CrossSum8((*Square8)(a), (*Square8)(b), w) })
	})
}

func TestCrossSum16(t *testing.T) {
	forEachSteps[uint16](t, func(t *testing.T, _ *Steps) {
		tooLarge := []uint16{crossLimit, crossLimit << 1, crossLimit << 2, crossLimit << 3}
		testCrossSum(t, crossLimit, tooLarge, func(a, b []uint16, w *Weights) (uint64, bool) { return CrossSum16((*Square16)(a), (*Square16)(b), w) })
	})
}

func testCrossSum[C Counter](t *testing.T, limit uint64, tooLarge []C, crossSum func(a, b []C, weights *Weights) (uint64, bool)) {
	random, lanes := seeded(), Lanes[C]()
	for round := range 200 {
		a, b := make([]C, lanes*lanes), make([]C, lanes*lanes)
		var weights Weights
		var want uint64
		for i := range lanes {
			for j := range lanes {
				x, y, weight := limit-1, limit-1, uint64(8)
				if round > 0 { // the first round is the worst case
					x, y, weight = random.Uint64N(x), random.Uint64N(y), random.Uint64N(weight+1)
				}
				a[i*lanes+j], b[j*lanes+i], weights[i][j] = C(x), C(y), uint8(weight)
				want += x * y * weight
			}
		}
		if got, exact := crossSum(a, b, &weights); got != want || !exact {
			t.Fatalf("round %d: got %d, %t; want %d", round, got, exact, want)
		}
		[][]C{a, b}[round%2][random.IntN(len(a))] = tooLarge[round/2%len(tooLarge)]
		if _, exact := crossSum(a, b, &weights); exact {
			t.Fatalf("round %d: a large count went unnoticed", round)
		}
	}
}
