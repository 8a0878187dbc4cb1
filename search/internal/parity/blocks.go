package parity

import "github.com/nqueens/nqueens/search/internal/simd/blocks"

// blockEngine searches one unit at a time, in blocks of 64 nodes. It needs long lists
// to fill them, and in return needs no tags and far less memory.
type blockEngine struct {
	sweep   blockSweep
	doubled []uint32 // by Co: 1 where its weight is 2
}

func (e *blockEngine) takes(t tile) bool { return t.fewestGridRows() > tailRows }

func (e *blockEngine) count(w *workspace, t tile) (uint128, bool) {
	return inParts(t, w.keepsBlack, func(t tile) (uint128, bool) {
		t = w.prepare(t, e.sweep.bundleSize())
		e.doubled = resized(e.doubled, blocks.Padded(len(t.oddCols)))
		for co, cols := range t.oddCols {
			e.doubled[co] = uint32(t.rule.colWeight(t.evenCols, cols) - 1)
		}
		return w.multiply(pairing{
			sweeps: [2]unitSweep{&e.sweep, &e.sweep}, units: len(t.evenRows) * len(t.oddRows), unit: t.crosswise,
			product: func(unit int, blacks, whites []uint32) uint128 {
				evenRows, oddRows := t.rowsOf(unit)
				high, low := blocks.Dot(blacks, whites, e.doubled)
				return uint128{high, low}.times(t.rule.unitWeight(t.evenCols, evenRows, oddRows))
			},
		})
	})
}
