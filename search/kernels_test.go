package search

import "testing"

func TestThePlainQuarterTurnSearchIsForecastToFallFurtherBehind(t *testing.T) {
	for n, measured := range map[int]float64{8: 1, 48: 30, 56: 200, 68: 1500} {
		plan := newPlan(t, Spec{Problem: Problem{N: n, Kind: QuarterTurn}})
		if got := RoughSlowdown(plan, 0, Plain, Go); got < measured/2 || got > 2*measured {
			t.Errorf("n=%d: the slowdown is put at %v, and measured at %v", n, got, measured)
		}
	}
}
