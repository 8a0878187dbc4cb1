package vector

import (
	"errors"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// countsNothing is an engine whose counters are broken on large boards only.
type countsNothing struct{ engine }

func (e countsNothing) count(w *workspace, t tile.Tile) (tile.Uint128, bool) {
	if t.Board.N < 26 {
		return e.engine.count(w, t)
	}
	return tile.Uint128{}, true
}

func TestABrokenEngineFailsTheCheck(t *testing.T) {
	small, large := tile.NewSplit(tile.AllOpen(12), false, 1).Board.Known(), tile.Known{N: 26}
	forEachKernel(t, func(t *testing.T, k *Instructions) {
		for index := range k.wholeEngines() {
			engines := k.wholeEngines()
			engines[index].engine = countsNothing{engines[index].engine}
			kernel := newKernel(engines, usualBudget)
			if err := kernel.Check(t.Context(), small); err != nil {
				t.Errorf("engine %d, n=12: %v", index, err)
			}
			if err := kernel.Check(t.Context(), large); !errors.Is(err, tile.ErrSelfCheck) {
				t.Errorf("engine %d, n=26: %v", index, err)
			}
		}
	})
}
