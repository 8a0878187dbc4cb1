package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// foldedEngine counts the tiles of a folded board, one unit at a time.
type foldedEngine struct {
	*workspace
	sweep   unitSweep
	shallow shallowSweep

	wideSteps int // of a wide board's budget; 0 until its buffers are reserved
}

func (*foldedEngine) takes(t tile.Tile) bool { return t.Board.Folded }

func (e *foldedEngine) count(w *workspace, t tile.Tile) (tile.Uint128, bool) {
	e.workspace = w
	if t.Board.N%2 == 0 {
		defer func(usual budget) { w.budget = usual }(w.budget)
		e.enlargeBudget(t.Board.N)
	}
	return inParts(t, w.keepsBlack, e.countWhole)
}

func (e *foldedEngine) countWhole(t tile.Tile) (tile.Uint128, bool) {
	b, rule := t.Board, t.Rule.(tile.FoldedRule)
	p := pairing{units: len(t.EvenRows) * len(t.OddRows), unit: crosswise(t)}
	var whiteRows []tile.Set
	p.sweeps[tile.Black], t.OddRows = e.route(tile.Black, t.OddRows)
	if b.N%2 == 1 {
		p.sweeps[tile.White], whiteRows = e.route(tile.White, b.Complements(tile.Even, t.EvenRows))
		t.EvenRows = b.Complements(tile.Even, whiteRows)
		e.colours[tile.White].Fold(t, tile.White)
	} else { // both colours have the odd rows in their grid, each in the order of its own route
		p.sweeps[tile.White], whiteRows = e.route(tile.White, b.Complements(tile.Odd, t.OddRows))
		e.colours[tile.White].Fold(t, tile.White)
		e.colours[tile.White].GridRows = whiteRows
		units := [2][]int{tile.Black: tile.PlacesIn(t.OddRows, t.OddRows), tile.White: tile.PlacesIn(t.OddRows, b.Complements(tile.Odd, whiteRows))}
		p.unit = func(shade, _, rowSet int) int { return units[shade][rowSet] }
	}
	e.colours[tile.Black].Fold(t, tile.Black)
	keys, weights := rule.Keys(t.OddCols), make([]uint32, len(t.OddCols))
	p.product = func(unit int, blacks, whites []uint32) tile.Uint128 {
		evenRows, oddRows := rowsOf(t, unit)
		rule.WeighCols(oddRows, keys, weights)
		return dot(blacks, whites, weights).Times(rule.UnitWeight(t.EvenCols, evenRows, oddRows) * grid.SeedWeight(t))
	}
	return e.multiply(p)
}

// route picks a colour's sweep, and returns its row sets in the order that the sweep numbers them.
func (e *foldedEngine) route(shade int, gridRows []tile.Set) (unitSweep, []tile.Set) {
	if gridRows[0].Size() <= grid.TailRows {
		return &e.shallow, gridRows
	}
	return e.sweep, e.colours[shade].Route.Build(gridRows, e.sweep.bundleSize())
}

func dot(a, b, weights []uint32) (sum tile.Uint128) {
	a, b = a[:len(weights)], b[:len(weights)]
	for i, weight := range weights {
		sum = sum.Plus(tile.Product(uint64(a[i])*uint64(weight), uint64(b[i])))
	}
	return sum
}
