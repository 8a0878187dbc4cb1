package parity

import "github.com/nqueens/nqueens/search/internal/simd/blocks"

// blockEngine searches one unit at a time, in blocks of 64 nodes. It needs long lists
// to fill them, and in return needs no tags and far less memory.
type blockEngine struct {
	sweep   blockSweep
	filled  []bool   // by unit: whether black's table has its line
	doubled []uint32 // by Co: 1 where its weight is 2
}

func (e *blockEngine) takes(t tile) bool { return t.fewestGridRows() > tailRows }

func (e *blockEngine) count(w *workspace, t tile) (uint128, bool) {
	e.sweep.workspace = w
	// The rest of the budget goes to the sweep's own tables.
	fits := func(t tile) bool {
		return 4*len(t.evenRows)*len(t.oddRows)*blocks.Padded(len(t.oddCols)) <= w.budget.blackBytes/4*3
	}
	return inParts(t, fits, e.countWhole)
}

// countWhole keeps black's table, as [Ro][Re][Co], and multiplies white's counts as they come.
func (e *blockEngine) countWhole(t tile) (total uint128, exact bool) {
	s, units, width := &e.sweep, len(t.evenRows)*len(t.oddRows), blocks.Padded(len(t.oddCols))
	t = s.prepare(t, blocks.Lanes)
	blacks := asCounts[uint32](&s.black, units*width)
	e.filled, e.doubled = resized(e.filled, units), resized(e.doubled, width)
	clear(e.filled)
	for co, cols := range t.oddCols {
		e.doubled[co] = uint32(t.rule.colWeight(t.evenCols, cols) - 1)
	}

	exact = true
	s.aim(&s.colours[black])
	for re := range s.sweeps(len(t.evenRows), 1) {
		s.run(re, func(ro int, counts []uint32) {
			unit := ro*len(t.evenRows) + re
			if line := blacks[unit*width:][:width]; e.filled[unit] {
				exact = blocks.Add(line, counts) && exact
			} else {
				copy(line, counts)
			}
			e.filled[unit] = true
		})
	}
	if !exact {
		return total, false
	}
	s.aim(&s.colours[white])
	for ro := range s.sweeps(len(t.oddRows), 1) {
		s.run(ro, func(re int, counts []uint32) {
			if unit := ro*len(t.evenRows) + re; e.filled[unit] {
				high, low := blocks.Dot(blacks[unit*width:], counts, e.doubled)
				total = total.plus(uint128{high, low}.times(t.rule.unitWeight(t.evenCols, t.evenRows[re], t.oddRows[ro])))
			}
		})
	}
	return total, true
}
