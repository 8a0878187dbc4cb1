package parity

import (
	"errors"
	"testing"
)

func TestKnownTilesAreWhatEveryKernelCounts(t *testing.T) {
	for _, k := range Kernels {
		t.Run(k.Name, func(t *testing.T) {
			if err := k.Unavailable(); err != nil {
				t.Skip(err)
			}
			solver, largest := NewSolver(k), 32
			if k.engines == nil || testing.Short() { // the plain kernel takes half a minute for the last
				largest = 28
			}
			for n := smallestKnownTile; n <= largest; n++ {
				piece := knownTile(n)
				if got := solver.kernel.count(piece, nil); got != (uint128{low: knownTiles[n]}) || got.low == 0 {
					t.Errorf("n=%d: counts %v, want %d", n, got.big(), knownTiles[n])
				}
				if err := solver.Check(t.Context(), &Split{strips: strips{board: piece.board}}); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// countsNothing is an engine whose counters are broken on large boards only.
type countsNothing struct{ engine }

func (e countsNothing) count(w *workspace, t tile) (uint128, bool) {
	if t.board.n < 26 {
		return e.engine.count(w, t)
	}
	return uint128{}, true
}

func TestABrokenEngineFailsTheCheck(t *testing.T) {
	small, large := NewSplit(sampledBoard(12), false, 1), NewSplit(sampledBoard(26), false, 1e6)
	forEachKernel(t, func(t *testing.T, k Kernel) {
		for index := range k.engines() {
			engines := k.engines()
			engines[index].engine = countsNothing{engines[index].engine}
			solver := &Solver{kernel: newVectorKernel(engines, usualBudget)}
			if err := solver.Check(t.Context(), small); err != nil {
				t.Errorf("engine %d, n=12: %v", index, err)
			}
			if err := solver.Check(t.Context(), large); !errors.Is(err, ErrSelfCheck) {
				t.Errorf("engine %d, n=26: %v", index, err)
			}
		}
	})
}
