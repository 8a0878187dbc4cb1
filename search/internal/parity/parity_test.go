package parity

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// forEachKernel runs a test on the plain kernel and on each vector kernel, and skips those that cannot run here.
func forEachKernel(t *testing.T, test func(*testing.T, *method.Thread)) {
	t.Run("plain", func(t *testing.T) { test(t, new(method.Thread)) })
	forEachVectorKernel(t, test)
}

func forEachVectorKernel(t *testing.T, test func(*testing.T, *method.Thread)) {
	for _, instructions := range vector.All {
		t.Run(instructions.String(), func(t *testing.T) {
			if err := instructions.Unavailable(); err != nil {
				t.Skip(err)
			}
			test(t, &method.Thread{Vectors: instructions.NewKernel()})
		})
	}
}

func countKnown(t *testing.T, on *method.Thread, known tile.Known) {
	t.Helper()
	got := onProcessor(t.Context(), on, known.Tile())
	if err := known.Compare("it", got); err != nil || got.Low == 0 {
		t.Errorf("%+v counts %v: %v", known, got.Big(), err)
	}
}

func TestKnownTilesAreWhatEveryKernelCounts(t *testing.T) {
	forEachKernel(t, func(t *testing.T, on *method.Thread) {
		largest := 32
		if on.Vectors == nil || testing.Short() { // the plain kernel takes half a minute for the last
			largest = 28
		}
		for n := tile.SmallestKnown; n <= largest; n++ {
			countKnown(t, on, tile.Known{N: n})
			if err := (Split{&tile.Split{Board: tile.Known{N: n}.Tile().Board}}).Check(t.Context(), on); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestKnownFoldedTilesAreWhatEveryKernelCounts(t *testing.T) {
	forEachKernel(t, func(t *testing.T, on *method.Thread) {
		largest := MaxHalfTurnN
		if on.Vectors == nil { // the plain kernel takes half a minute for the rest
			largest = 42
		}
		if testing.Short() {
			largest -= 4
		}
		for n := tile.SmallestKnownFolded; n <= largest; n++ {
			countKnown(t, on, tile.Known{N: n, Folded: true})
		}
	})
}

func TestGuessKeepsTheScatterOfCountsLow(t *testing.T) {
	forEachVectorKernel(t, func(t *testing.T, on *method.Thread) { // the plain kernel would be too slow
		random := rand.New(rand.NewPCG(3, 4))
		for _, n := range []int{21, 22} {
			const samples = 200
			split := NewSplit(tile.AllOpen(n), false, 1)
			var mean, square float64
			for range samples {
				count := split.SampleCount(t.Context(), on, random)
				mean, square = mean+count/samples, square+count*count/samples
			}
			if scatter := math.Sqrt(square/mean/mean - 1); scatter > 0.6 {
				t.Errorf("n=%d: samples scatter by %.2f of their mean", n, scatter)
			}
		}
	})
}

func TestFoldedSamplesAverageToTheCount(t *testing.T) {
	on, random := new(method.Thread), rand.New(rand.NewPCG(15, 16))
	for _, n := range []int{20, 21} {
		const samples = 1500
		split := NewHalfTurnSplit(n, false, 1)
		whole, err := split.Count(t.Context(), on, 0)
		if err != nil {
			t.Fatal(err)
		}
		var mean float64
		for range samples {
			mean += split.SampleCount(t.Context(), on, random) / samples
		}
		if math.Abs(mean/float64(whole.Int64())-1) > 0.08 {
			t.Errorf("n=%d: samples put the count at %.0f, not %v", n, mean, whole)
		}
	}
}

func takesTime(t *testing.T, on *method.Thread, split Split) {
	t.Helper()
	if seconds, err := split.SampleSeconds(t.Context(), on, rand.New(rand.NewPCG(7, 8))); seconds <= 0 || err != nil {
		t.Errorf("n=%d would take %v s: %v", split.Board.N, seconds, err)
	}
}

func TestTimingLeavesAThreadExact(t *testing.T) {
	forEachKernel(t, func(t *testing.T, on *method.Thread) {
		takesTime(t, on, NewSplit(tile.AllOpen(24), false, 1e7))
		if got, err := NewSplit(tile.AllOpen(12), false, 1).Count(t.Context(), on, 0); err != nil || got.Int64() != 14200 {
			t.Errorf("then n=12 counts %v, %v", got, err)
		}
	})
}

func TestTimingAndStoppingLeaveAThreadExactOnFoldedBoards(t *testing.T) {
	forEachVectorKernel(t, func(t *testing.T, on *method.Thread) {
		for _, n := range []int{36, 37} {
			takesTime(t, on, NewHalfTurnSplit(n, false, 1e4))
			stopped, stop := context.WithTimeout(t.Context(), 200*time.Millisecond)
			if _, err := NewHalfTurnSplit(n+4, false, 1).Count(stopped, on, 0); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("n=%d: %v", n+4, err)
			}
			stop()
			countKnown(t, on, tile.Known{N: n, Folded: true})
		}
	})
}
