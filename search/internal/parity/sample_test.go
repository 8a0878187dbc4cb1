package parity

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/search/internal/simd"
)

func sampledBoard(n int) []uint32 {
	open := make([]uint32, n)
	for row := range open {
		open[row] = uint32(1<<n - 1)
	}
	return open
}

func TestPickIsUnbiasedWhateverTheGuess(t *testing.T) {
	split := NewSplit(sampledBoard(14), false, 500)
	units := func(t tile) float64 { return float64(len(t.evenRows) * len(t.oddRows)) }
	var want float64
	for number := range split.tiles {
		want += units(split.tile(number))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for name, guess := range map[string]func(tile) float64{
		"cost":     likelyCost,
		"perverse": func(t tile) float64 { return 1 / (4 + units(t)) },
	} {
		for piece, draw := range map[string]func(*rand.Rand) (tile, float64){"tile": split.randomTile, "unit": split.randomUnit} {
			const samples = 600
			var got float64
			for range samples {
				picked, scale := pick(random, draw, guess)
				got += scale * units(picked) / samples
			}
			if math.Abs(got/want-1) > 0.08 {
				t.Errorf("%ss picked by the %s guess put the units at %.0f, not %.0f", piece, name, got, want)
			}
		}
	}
}

func TestGuessKeepsTheScatterOfCountsLow(t *testing.T) {
	forEachKernel(t, testScatter) // the plain kernel would be too slow
}

func testScatter(t *testing.T, k Kernel) {
	solver, random := NewSolver(k), rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{21, 22} {
		const samples = 200
		split := NewSplit(sampledBoard(n), false, 1)
		var mean, square float64
		for range samples {
			count := solver.SampleCount(t.Context(), split, random)
			mean, square = mean+count/samples, square+count*count/samples
		}
		if scatter := math.Sqrt(square/mean/mean - 1); scatter > 0.6 {
			t.Errorf("n=%d: samples scatter by %.2f of their mean", n, scatter)
		}
	}
}

func TestStopwatchTakesEveryStepEquallyOften(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k Kernel) {
		piece, _ := pick(rand.New(rand.NewPCG(5, 6)), NewSplit(sampledBoard(20), false, 1).randomTile, likelyCount)
		for index, e := range k.engines() {
			w := newVectorKernel(nil, usualBudget).workspace
			w.prepare(piece, 1)
			want, got := blackPlacements(e.engine, w), uint64(0)
			for start := range 2 * 3 {
				w.watch = &stopwatch{shares: [2]share{sweeps: {2, start % 2}, branches: {3, start / 2}}}
				part := blackPlacements(e.engine, w)
				if part == want {
					t.Fatalf("engine %d: the stopwatch left nothing out", index)
				}
				got += part
			}
			if got != want {
				t.Errorf("engine %d: the shares make %d placements, not %d", index, got, want)
			}
		}
	})
}

func blackPlacements(e engine, w *workspace) (placements uint64) {
	c := &w.colours[black]
	switch e := e.(type) {
	case *blockEngine:
		e.sweep.aim(w, c)
		for unit := range w.sweeps(len(c.seedRows), 1) {
			e.sweep.run(unit, func(_ int, counts []uint32) { placements += sumOf(counts) })
		}
	case *laneEngine:
		e.sweep.steps = e.steps
		e.sweep.aim(w, c)
		switch e.steps.CountBytes {
		case 1:
			return lanePlacements[uint8](&e.sweep)
		case 2:
			return lanePlacements[uint16](&e.sweep)
		case 4:
			return lanePlacements[uint32](&e.sweep)
		}
		return lanePlacements[uint64](&e.sweep)
	}
	return placements
}

func lanePlacements[C simd.Counter](s *laneSweep) uint64 {
	line := len(s.gridRows) * s.steps.Lanes
	table := make([]C, s.lattice.goals*line)
	for lane := range s.sweeps(len(s.seedRows), s.steps.Lanes) {
		s.run(lane, simd.NewTable(table, line))
	}
	return sumOf(table)
}

func sumOf[C simd.Counter](counts []C) (sum uint64) {
	for _, count := range counts {
		sum += uint64(count)
	}
	return sum
}

func TestTimingLeavesTheSolverExact(t *testing.T) {
	for _, k := range Kernels {
		if k.Unavailable() != nil {
			continue
		}
		solver := NewSolver(k)
		if seconds := solver.SampleSeconds(t.Context(), NewSplit(sampledBoard(24), false, 1e7), rand.New(rand.NewPCG(7, 8))); seconds <= 0 {
			t.Errorf("%s: n=24 would take %v s", k.Name, seconds)
		}
		if got, err := solver.Count(t.Context(), NewSplit(sampledBoard(12), false, 1), 0); err != nil || got.Int64() != 14200 {
			t.Errorf("%s: then n=12 counts %v, %v", k.Name, got, err)
		}
	}
}
