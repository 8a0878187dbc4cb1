package parity

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// everyFoldedWay has each vector kernel that runs here, with both budgets.
func everyFoldedWay() map[string]kernel {
	ways := map[string]kernel{}
	for _, k := range Kernels {
		if k.engines == nil || k.Unavailable() != nil {
			continue
		}
		for _, b := range []budget{usualBudget, cramped} {
			ways[fmt.Sprintf("%s with %+v", k.Name, b)] = &foldedKernel{workspace: newVectorKernel(nil, b).workspace, sweep: k.foldedSweep(), wideSteps: 1}
		}
	}
	return ways
}

func TestFoldedKernelsAgreeOnLargeBoards(t *testing.T) {
	random, ways := rand.New(rand.NewPCG(13, 14)), everyFoldedWay()
	if len(ways) == 0 {
		t.Skip("no vector kernel runs here")
	}
	part := func(sets []set, most int) []set {
		size := min(most, len(sets))
		return sets[random.IntN(len(sets)-size+1):][:size]
	}
	for _, c := range []struct{ n, evenRows, oddRows, oddCols int }{
		// Whole tiles, part-filled bundles of row sets, inner columns, and nodes of each width.
		{24, 1, 256, 1000}, {27, 256, 256, 256}, {28, 1, 40, 4000}, {31, 9, 17, 256}, {32, 1, 9, 3000}, {34, 1, 3, 2000}, {35, 3, 9, 256},
		{38, 1, 9, 60}, {39, 2, 3, 256}, {40, 1, 3, 40}, {41, 1, 2, 256}, {42, 1, 2, 20}, {43, 1, 1, 20}, {46, 1, 1, 3},
	} {
		if testing.Short() && c.n > 28 {
			c.evenRows, c.oddRows, c.oddCols = 1, min(c.oddRows, 2), (c.oddCols+9)/10
		}
		for want := (uint128{}); want == (uint128{}); {
			split := NewFoldedSplit(c.n, random.IntN(2) == 1, 1)
			piece, _ := pick(random, split.randomTile, likelyFoldedCount)
			piece.evenRows, piece.oddRows = part(piece.evenRows, c.evenRows), part(piece.oddRows, c.oddRows)
			piece.oddCols = part(piece.oddCols, c.oddCols)
			want = new(plainFoldedKernel).count(piece, nil)
			for name, k := range ways {
				if got := k.count(piece, nil); got != want {
					t.Errorf("%+v: %s counts %v and the plain kernel %v", c, name, got.big(), want.big())
				}
			}
		}
	}
}

func TestKnownFoldedTilesAreWhatEveryKernelCounts(t *testing.T) {
	for _, k := range Kernels {
		t.Run(k.Name, func(t *testing.T) {
			if err := k.Unavailable(); err != nil {
				t.Skip(err)
			}
			solver, largest := NewSolver(k), MaxFoldedN
			if k.engines == nil { // the plain kernel takes half a minute for the rest
				largest = 42
			}
			if testing.Short() {
				largest -= 4
			}
			for n := smallestKnownFoldedTile; n <= largest; n++ {
				if got := solver.folded.count(knownFoldedTile(n), nil); got != (uint128{low: knownFoldedTiles[n]}) || got.low == 0 {
					t.Errorf("n=%d: counts %v, want %d", n, got.big(), knownFoldedTiles[n])
				}
			}
		})
	}
}

// miscounts is a sweep whose counts are one too high.
type miscounts struct{ unitSweep }

func (s miscounts) run(seedRowSet int, deliver func(int, []uint32)) bool {
	return s.unitSweep.run(seedRowSet, func(rowSet int, byCo []uint32) {
		byCo[0]++
		deliver(rowSet, byCo)
	})
}

func TestABrokenSweepFailsTheFoldedCheck(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k Kernel) {
		for _, n := range []int{8, 9, 40, 41} {
			sound, broken, split := NewSolver(k), NewSolver(k), NewFoldedSplit(n, false, 1)
			broken.folded.(*foldedKernel).sweep = miscounts{k.foldedSweep()}
			if err := sound.CheckFolded(t.Context(), split); err != nil {
				t.Error(err)
			}
			if err := broken.CheckFolded(t.Context(), split); !errors.Is(err, ErrSelfCheck) {
				t.Errorf("n=%d: %v", n, err)
			}
		}
	})
}

// Whatever the pass and the side, the weights of the states that are kept must add up to the number of all states.
func TestFoldedTilesStandForEveryStateOnce(t *testing.T) {
	for _, n := range []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 34} {
		b, want := newFoldedBoard(n), 0
		sets := func(parity, size int) int { return len(slices.Collect(setsOfSize(len(b.lines[parity]), size, 0))) }
		for size := range n/2 + 1 {
			evens, odds := sets(even, size), sets(odd, size+n/2%2)
			if n%2 == 0 {
				evens, odds = 1, sets(odd, size)
			}
			want += evens * evens * odds * odds
		}
		for _, wanted := range []int64{1, 7, 1000} {
			if n > 32 && (wanted > 1 || testing.Short()) {
				break
			}
			for _, secondPass := range []bool{false, true} {
				if got := weightOf(NewFoldedSplit(n, secondPass, wanted)); got != uint64(want) {
					t.Errorf("n=%d in %d chunks, second pass %t: the tiles stand for %d states of %d", n, wanted, secondPass, got, want)
				}
			}
		}
	}
}

func weightOf(split *FoldedSplit) (total uint64) {
	for number := range split.tiles {
		t := split.tile(number)
		keys, weights := split.rule.keys(t.oddCols), make([]uint32, len(t.oddCols))
		for unit := range t.units() {
			evenRows, oddRows := t.rowsOf(unit)
			split.rule.weighCols(oddRows, keys, weights)
			total += sumOf(weights) * split.rule.unitWeight(t.evenCols, evenRows, oddRows)
		}
	}
	return total
}

func TestFoldedSamplesAverageToTheCount(t *testing.T) {
	solver, random := NewSolver(Kernels[len(Kernels)-1]), rand.New(rand.NewPCG(15, 16))
	for _, n := range []int{20, 21} {
		const samples = 1500
		split := NewFoldedSplit(n, false, 1)
		whole, err := solver.CountFolded(t.Context(), split, 0)
		if err != nil {
			t.Fatal(err)
		}
		var mean float64
		for range samples {
			mean += solver.SampleFoldedCount(t.Context(), split, random) / samples
		}
		if math.Abs(mean/float64(whole.Int64())-1) > 0.08 {
			t.Errorf("n=%d: samples put the count at %.0f, not %v", n, mean, whole)
		}
	}
}

func TestTimingAndStoppingLeaveAFoldedSolverExact(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k Kernel) {
		solver := NewSolver(k)
		for _, n := range []int{36, 37} {
			if seconds := solver.SampleFoldedSeconds(t.Context(), NewFoldedSplit(n, false, 1e4), rand.New(rand.NewPCG(7, 8))); seconds <= 0 {
				t.Errorf("n=%d would take %v s", n, seconds)
			}
			stopped, stop := context.WithTimeout(t.Context(), 200*time.Millisecond)
			if _, err := solver.CountFolded(stopped, NewFoldedSplit(n+4, false, 1), 0); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("n=%d: %v", n+4, err)
			}
			stop()
			if got := solver.folded.count(knownFoldedTile(n), nil); got.low != knownFoldedTiles[n] {
				t.Errorf("n=%d: then a known tile counts %v", n, got.big())
			}
		}
	})
}

// overfull makes every leaf seem to have had more nodes than a count can hold.
type overfull struct{ *productSweep }

func (s overfull) begin(leaf int) {
	s.productSweep.begin(leaf)
	s.tallied = math.MaxUint32 / 2
}

func (s overfull) aim(w *workspace, c *colour) {
	s.productSweep.aim(w, c)
	s.tail = s
}

func TestALeafThatCouldOverflowIsCountedPlainly(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k Kernel) {
		sweep, ok := k.foldedSweep().(*productSweep)
		if !ok {
			t.Skip("this kernel has no productSweep")
		}
		// The sweep miscounts, so only the plain kernel can give the right answer.
		kernel := &foldedKernel{workspace: newVectorKernel(nil, cramped).workspace, sweep: miscounts{overfull{sweep}}, wideSteps: 1}
		for _, n := range []int{30, 31} {
			if got := kernel.count(knownFoldedTile(n), nil); got.low != knownFoldedTiles[n] {
				t.Errorf("n=%d: counts %v, want %d", n, got.big(), knownFoldedTiles[n])
			}
		}
	})
}
