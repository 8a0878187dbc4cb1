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
	if VectorKernel() == "" {
		t.Skip("too slow without a vector kernel")
	}
	solver, random := NewSolver(true), rand.New(rand.NewPCG(3, 4))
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
	if VectorKernel() == "" {
		t.Skip("only the vector kernel has sweeps")
	}
	split := NewSplit(sampledBoard(18), false, 1)
	piece, _ := pick(rand.New(rand.NewPCG(5, 6)), split.randomTile, likelyCount)
	kernel := newVectorKernel(usualBudget)
	tabulate := func(watch *stopwatch) (placements uint64) {
		kernel.sweep.watch = watch
		c := &kernel.colours[black]
		piece := kernel.prepare(piece)
		table := make([]uint64, len(piece.oddRows)*len(piece.oddCols)*simd.Lanes64)
		for lane := range kernel.sweep.groups(len(piece.evenRows), simd.Lanes64) {
			kernel.sweep.run(c, lane, simd.NewTable(table, len(piece.oddRows)))
		}
		for _, count := range table {
			placements += count
		}
		return placements
	}
	want := tabulate(nil)
	var got uint64
	for start := range 4 * 3 {
		part := tabulate(&stopwatch{shares: [2]share{sweeps: {4, start % 4}, branches: {3, start / 4}}})
		if part == want {
			t.Fatal("the stopwatch left nothing out")
		}
		got += part
	}
	if got != want {
		t.Errorf("the shares make %d placements, not %d", got, want)
	}
}

func TestTimingLeavesTheSolverExact(t *testing.T) {
	solver := NewSolver(VectorKernel() != "")
	if seconds := solver.SampleSeconds(t.Context(), NewSplit(sampledBoard(24), false, 1e7), rand.New(rand.NewPCG(7, 8))); seconds <= 0 {
		t.Errorf("n=24 would take %v s", seconds)
	}
	if got, err := solver.Count(t.Context(), NewSplit(sampledBoard(12), false, 1), 0); err != nil || got.Int64() != 14200 {
		t.Errorf("then n=12 counts %v, %v", got, err)
	}
}
