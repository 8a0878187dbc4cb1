package vector

import (
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// A unitSweep tabulates one colour for one set of seed rows and all of a tile's row sets.
type unitSweep interface {
	// bundleSize is how many of a leaf's row sets cost the same as one.
	bundleSize() int32
	// survey needs the colour's lattice, and aim its route too.
	survey(c *grid.Colour, into *columns)
	aim(w *workspace, c *grid.Colour, surveyed *columns)
	// run delivers counts by goal, padded with zeros. A row set's may come in several parts, or
	// not at all. They are not exact if one may have been too large.
	run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool)
}

// columns is a lattice in the form that a sweep reads. Each kind of sweep fills its own fields.
type columns struct {
	sources      [grid.MaxLines][]blocks.Source // by depth, for each list in turn
	blockEndings blocks.Endings

	finishes []finish // for each list of a leaf
	endings  []simd.Ending
}

// seedInParts hands a seed row set's seeds to search, a level's worth at a time, and returns their buffer.
func (w *workspace) seedInParts(c *grid.Colour, seedRowSet, fallingBit int, search func(seeds []uint64)) []uint64 {
	seeds := c.AppendSeeds(w.seeds[:0], c.SeedRows[seedRowSet], fallingBit, 0, w.stop, func(seeds []uint64) []uint64 {
		if len(seeds) < w.budget.levelSize(tile.MaxLines) {
			return seeds
		}
		search(seeds)
		return seeds[:0]
	})
	search(seeds)
	return seeds
}

// pairing says how the two colours' counts meet.
type pairing struct {
	sweeps [2]unitSweep // by colour
	units  int
	// unit numbers a colour's seed row set and grid row set.
	unit func(shade, seedRowSet, rowSet int) int
	// product is the weighted solutions of a unit, from its counts by Co.
	product func(unit int, black, white []uint32) tile.Uint128
}

// keepsBlack reports whether black's table fits. The rest of the budget goes to the sweep's own tables.
func (w *workspace) keepsBlack(t tile.Tile) bool {
	return 4*len(t.EvenRows)*len(t.OddRows)*blocks.Padded(len(t.OddCols)) <= w.budget.blackBytes/4*3
}

// multiply keeps black's counts, a line for each unit, and multiplies white's as they come.
func (w *workspace) multiply(p pairing) (total tile.Uint128, exact bool) {
	width := blocks.Padded(w.colours[tile.Black].Lattice.Goals)
	blacks := asCounts[uint32](&w.black, p.units*width)
	w.filled = resized(w.filled, p.units)
	clear(w.filled)
	exact = true
	takes := [2]func(unit int, counts []uint32){
		tile.Black: func(unit int, counts []uint32) {
			if line := blacks[unit*width:][:width]; w.filled[unit] {
				exact = blocks.Add(line, counts) && exact
			} else {
				copy(line, counts)
			}
			w.filled[unit] = true
		},
		tile.White: func(unit int, counts []uint32) {
			if w.filled[unit] {
				total = total.Plus(p.product(unit, blacks[unit*width:][:width], counts))
			}
		},
	}
	for shade, take := range takes {
		c := &w.colours[shade]
		p.sweeps[shade].survey(c, &w.surveyed)
		p.sweeps[shade].aim(w, c, &w.surveyed)
		for seed := range w.sweeps(len(c.SeedRows), 1) {
			narrow := !p.sweeps[shade].run(seed, func(rowSet int, counts []uint32) { take(p.unit(shade, seed, rowSet), counts) })
			if narrow || !exact {
				return total, false
			}
		}
	}
	return total, true
}

// crosswise numbers the units of a tile in which each colour's seed rows are the other's grid rows.
func crosswise(t tile.Tile) func(shade, seedRowSet, rowSet int) int {
	across := len(t.EvenRows)
	return func(shade, seedRowSet, rowSet int) int {
		if shade == tile.Black {
			return rowSet*across + seedRowSet
		}
		return seedRowSet*across + rowSet
	}
}

// rowsOf undoes crosswise.
func rowsOf(t tile.Tile, unit int) (evenRows, oddRows tile.Set) {
	return t.EvenRows[unit%len(t.EvenRows)], t.OddRows[unit/len(t.EvenRows)]
}
