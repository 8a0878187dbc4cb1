package search

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nqueens/nqueens/board"

	"github.com/nqueens/nqueens/internal/tests/must"
)

// sampleCounts estimates from a fixed number of samples of each part, so that no clock is involved.
func sampleCounts(ctx context.Context, plan *Plan, solver *Solver, random *rand.Rand, samples int) Estimate {
	s := newSurvey(plan)
	for _, series := range s.series {
		for !series.timed && series.size < samples {
			must.Do(s.sample(ctx, series, solver, random))
		}
	}
	return s.estimate()
}

func (e Estimate) covers(truth *big.Int) bool { return e.Low.Cmp(truth) <= 0 && truth.Cmp(e.High) <= 0 }

func TestIntervalCoversTheTruthAsOftenAsItClaims(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several seconds")
	}
	const trials, samples = 200, 50
	solver := newSolver(t, Auto)
	var covered, all int
	for i, spec := range []Spec{
		{Problem: Problem{N: 16}},
		{Problem: Problem{N: 17, Kind: Distinct}},
		{Problem: Problem{N: 16, Queens: []board.Cell{{Row: 2, Col: 5}}, Blocked: []board.Cell{{Row: 7, Col: 7}}}},
		{Problem: Problem{N: 13}, Method: Prefix},
		{Problem: Problem{N: 20, Kind: HalfTurn}},
	} {
		plan, random := newPlan(t, spec), rand.New(rand.NewPCG(uint64(i), 0))
		truth, known := Published(spec.Problem)
		if !known {
			var err error
			if truth, err = Count(t.Context(), spec.Problem); err != nil {
				t.Fatal(err)
			}
		}
		inside := 0
		for range trials {
			e := sampleCounts(t.Context(), plan, solver, random, samples)
			if e.Low.Sign() == 0 {
				t.Fatalf("%s: no interval from %d samples", spec.Problem, samples)
			}
			if e.covers(truth) {
				inside++
			}
		}
		t.Logf("%s: %d of %d intervals cover the count", spec.Problem, inside, trials)
		if inside < trials*90/100 {
			t.Errorf("%s: too few", spec.Problem)
		}
		covered, all = covered+inside, all+trials
	}
	if rate := float64(covered) / float64(all); rate < 0.93 || rate > 0.97 {
		t.Errorf("%d of %d intervals cover the count; want about 95%%", covered, all)
	}
}

func TestSamplesProjectALargeBoard(t *testing.T) {
	if testing.Short() || Kernels()[0] == Go {
		t.Skip("needs a vector kernel and a few seconds")
	}
	for _, n := range []int{24, 25} {
		problem := Problem{N: n}
		e := sampleCounts(t.Context(), newPlan(t, Spec{Problem: problem}), newSolver(t, Auto), rand.New(rand.NewPCG(1, 2)), 600)
		truth, _ := Published(problem)
		if ratio, _ := new(big.Rat).SetFrac(e.Count, truth).Float64(); ratio < 0.95 || ratio > 1.05 {
			t.Errorf("n=%d is put at %s, not %s", n, e.Count, truth)
		}
	}
}

func TestSamplesProjectTurnedSolutions(t *testing.T) {
	if testing.Short() || Kernels()[0] == Go {
		t.Skip("needs a vector kernel and a few seconds")
	}
	for problem, samples := range map[*Problem]int{{N: 31, Kind: HalfTurn}: 1000, {N: 30, Kind: HalfTurn}: 300, {N: 45, Kind: QuarterTurn}: 1000} {
		e := sampleCounts(t.Context(), newPlan(t, Spec{Problem: *problem}), newSolver(t, Auto), rand.New(rand.NewPCG(1, 2)), samples)
		truth, _ := Published(*problem)
		if ratio, _ := new(big.Rat).SetFrac(e.Count, truth).Float64(); ratio < 0.88 || ratio > 1.12 {
			t.Errorf("%s is put at %s, not %s", problem, e.Count, truth)
		}
	}
}

func TestEstimateCountsExactlyWhatFits(t *testing.T) {
	solvers := []*Solver{newSolver(t, Auto), newSolver(t, Auto)}
	for _, kind := range Kinds() {
		for _, method := range []Method{Parity, Prefix} {
			for n := 1; n <= 9; n++ {
				spec := Spec{Problem: Problem{N: n, Kind: kind}, Method: method, DoubleCheck: n%2 == 0}
				e, err := newPlan(t, spec).Estimate(t.Context(), time.Hour, solvers...)
				want, _ := Published(spec.Problem)
				if err != nil || !e.Exact || e.Count.Cmp(want) != 0 || e.Low.Cmp(want) != 0 || e.High.Cmp(want) != 0 {
					t.Errorf("%s by %s: %+v, %v; want exactly %s", spec.Problem, method, e, err, want)
				}
			}
		}
	}
}

func TestEstimateWithNoTimeSamplesEachPartOnceAndClaimsNothing(t *testing.T) {
	solvers := []*Solver{newSolver(t, Auto), newSolver(t, Auto)}
	for _, kind := range Kinds() {
		for _, method := range []Method{Parity, Prefix} {
			for n := 1; n <= 14; n++ {
				plan := newPlan(t, Spec{Problem: Problem{N: n, Kind: kind}, Method: method, DoubleCheck: true})
				e, err := plan.Estimate(t.Context(), 0, solvers...)
				truth, _ := Published(plan.spec.Problem)
				if parts := len(plan.parts); err != nil || e.Exact || e.TimeSamples != parts || e.CountSamples != parts/2 || !e.covers(truth) {
					t.Errorf("%s by %s: %+v, %v; the count is %s", plan.spec.Problem, method, e, err, truth)
				}
			}
		}
	}
}

func TestEstimateOfABoardWithAClosedRowIsZero(t *testing.T) {
	problem := Problem{N: 20}
	for col := range problem.N {
		problem.Blocked = append(problem.Blocked, board.Cell{Row: 0, Col: col})
	}
	for _, method := range []Method{Parity, Prefix} {
		e, err := newPlan(t, Spec{Problem: problem, Method: method}).Estimate(t.Context(), 0, newSolver(t, Auto))
		if err != nil || e.Count.Sign() != 0 || e.High.Sign() != 0 {
			t.Errorf("%s: %+v, %v", method, e, err)
		}
	}
}

func TestEstimateStopsWithItsContext(t *testing.T) {
	for _, spec := range []Spec{{Problem: Problem{N: 26}}, {Problem: Problem{N: 32}, Method: Prefix}, {Problem: Problem{N: 16}, Method: Prefix}} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		_, err := newPlan(t, spec).Estimate(ctx, 24*time.Hour, newSolver(t, Auto))
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", spec.Problem, err)
		}
	}
}
