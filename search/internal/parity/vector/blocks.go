package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// blockEngine searches one unit at a time, in blocks of 64 nodes. It needs long lists
// to fill them, and in return needs no tags and far less memory.
type blockEngine struct {
	sweep   blockSweep
	doubled []uint32 // by Co: 1 where its weight is 2
}

func (e *blockEngine) takes(t tile.Tile) bool {
	return !t.Board.Folded && grid.FewestRows(t) > grid.TailRows
}

func (e *blockEngine) count(w *workspace, t tile.Tile) (tile.Uint128, bool) {
	return inParts(t, w.keepsBlack, func(t tile.Tile) (tile.Uint128, bool) {
		t = w.colours.Prepare(t, e.sweep.bundleSize())
		e.doubled = resized(e.doubled, blocks.Padded(len(t.OddCols)))
		for co, cols := range t.OddCols {
			e.doubled[co] = uint32(t.Rule.ColWeight(t.EvenCols, cols) - 1)
		}
		return w.multiply(pairing{
			sweeps: [2]unitSweep{&e.sweep, &e.sweep}, units: len(t.EvenRows) * len(t.OddRows), unit: crosswise(t),
			product: func(unit int, blacks, whites []uint32) tile.Uint128 {
				evenRows, oddRows := rowsOf(t, unit)
				high, low := blocks.Dot(blacks, whites, e.doubled)
				return tile.Uint128{High: high, Low: low}.Times(t.Rule.UnitWeight(t.EvenCols, evenRows, oddRows))
			},
		})
	})
}
