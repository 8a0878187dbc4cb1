package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// laneEngine searches several units side by side, each in a lane of its vectors. The
// smaller a board, the fewer nodes a unit has for each set of columns, and the more that pays.
type laneEngine struct {
	steps *simd.Steps
	sweep laneSweep
}

func (e *laneEngine) takes(t tile.Tile) bool {
	return !t.Board.Folded && grid.FewestRows(t) >= grid.TailRows && 2*(t.Board.N-1) <= e.steps.NodeBits
}

func (e *laneEngine) count(w *workspace, t tile.Tile) (tile.Uint128, bool) {
	e.sweep.workspace, e.sweep.steps = w, e.steps
	fits := func(t tile.Tile) bool { return e.layOut(t).blacks*e.steps.CountBytes <= w.budget.blackBytes }
	return inParts(t, fits, func(t tile.Tile) (tile.Uint128, bool) {
		switch e.steps.CountBytes {
		case 1:
			return countInLanes(e, t, crossSum8)
		case 2:
			return countInLanes(e, t, crossSum16)
		case 4:
			return countInLanes(e, t, crossSum32)
		}
		return countInLanes(e, t, crossSum64)
	})
}

// laneTables is the sizes, in counts, of tables that are [Co][row set][lane]. Black has one
// for each group of Re, with a lane for each; white is made a group of Ro at a time.
type laneTables struct{ blackLine, whiteLine, black, white, blacks int }

func (e *laneEngine) layOut(t tile.Tile) (size laneTables) {
	// Padding a line makes one row set's entries fall in every cache set.
	const padding = 2
	lanes := e.steps.Lanes
	spare := lanes * lanes // a square is read whole, even at the edge of a tile
	size.blackLine, size.whiteLine = (len(t.OddRows)+padding)*lanes, (len(t.EvenRows)+padding)*lanes
	size.black, size.white = len(t.OddCols)*size.blackLine+spare, len(t.OddCols)*size.whiteLine+spare
	size.blacks = (len(t.EvenRows) + lanes - 1) / lanes * size.black
	return size
}

func countInLanes[C simd.Counter](e *laneEngine, t tile.Tile, crossSum crossSum[C]) (total tile.Uint128, exact bool) {
	s, size, lanes := &e.sweep, e.layOut(t), e.steps.Lanes
	t = s.colours.Prepare(t, 1)
	blacks, whites := asCounts[C](&s.black, size.blacks), asCounts[C](&s.white, size.white)
	clear(blacks)
	s.aim(s.workspace, &s.colours[tile.Black])
	for re := range s.sweeps(len(t.EvenRows), lanes) {
		s.run(re, simd.NewTable(blacks[re/lanes*size.black:], size.blackLine))
	}
	s.aim(s.workspace, &s.colours[tile.White])
	for ro := range s.sweeps(len(t.OddRows), lanes) {
		clear(whites)
		s.run(ro, simd.NewTable(whites, size.whiteLine))
		for re := 0; re < len(t.EvenRows); re += lanes {
			q := squares[C]{t, blacks[re/lanes*size.black+ro*lanes:], whites[re*lanes:], size.blackLine, size.whiteLine}
			q.EvenRows, q.OddRows = t.EvenRows[re:min(re+lanes, len(t.EvenRows))], t.OddRows[ro:min(ro+lanes, len(t.OddRows))]
			sum, exact := q.multiply(crossSum)
			if !exact {
				return total, false
			}
			total = total.Plus(sum)
		}
	}
	return total, true
}
