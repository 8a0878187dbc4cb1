package grid

import (
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// foldedCells lays out a row on the columns of one parity. The diagonals that a colour can use
// are every second one of each family, so halving their numbers leaves no gaps.
func foldedCells(b *tile.Board, row, parity int) (cells simd.Cells) {
	for bit, col := range b.Lines[parity] {
		sum, difference := b.N-1-row-col, max(row-col, col-row)
		for sign := range b.Signs() {
			rising, falling := sum, difference
			if sign == 1 || b.N%2 == 0 && sum%2 == 0 {
				rising, falling = difference, sum
			}
			if cell := bit*b.Signs() + sign; difference != 0 { // or the queen attacks its image
				cells.Rising[cell], cells.Falling[cell] = uint8((rising-1)/2), uint8((falling-1)/2)
				cells.Open |= 1 << cell
			}
		}
	}
	return cells
}

// Fold is LayOut for a folded board. The route is left as it is.
func (c *Colour) Fold(t tile.Tile, shade int) {
	t = t.Own(shade)
	b, rowSets, grid := t.Board, [2][]tile.Set{tile.Even: t.EvenRows, tile.Odd: t.OddRows}, t.Board.GridParity(shade)
	c.SeedRows, c.GridRows = rowSets[1-grid], rowSets[grid]
	c.Diagonals, c.Rows, c.Straight, c.Signs = b.N/2, c.Rows[:0], false, b.Signs()
	for _, row := range b.Lines[grid] {
		c.Rows = append(c.Rows, foldedCells(b, row, tile.Odd))
	}
	seeds := &foldedSeeds{cols: t.EvenCols, diagonals: c.Diagonals}
	for _, row := range b.Lines[1-grid] {
		seeds.rows = append(seeds.rows, foldedCells(b, row, tile.Even))
	}
	c.seeding = seeds
	c.Lattice.Build(len(b.Lines[tile.Odd]), len(t.OddCols), func(co int) tile.Set { return t.OddCols[co] })
}

// foldedSeeds gives its first queen only one of its two signs, since changing every
// sign of a colour makes another placement. Each seed then stands for two.
type foldedSeeds struct {
	rows      []simd.Cells // by bit of a row set
	cols      tile.Set
	diagonals int
}

// SeedWeight is the number of solutions that a product of two folded counts stands for.
func SeedWeight(t tile.Tile) uint64 {
	return tile.TwiceUnless(t.EvenCols == 0) * tile.TwiceUnless(t.Board.Complement(tile.Even, t.EvenCols) == 0)
}

func (s *foldedSeeds) AppendSeeds(nodes []uint64, rows tile.Set, fallingBit int, tag uint64, stop tile.Stopper, spill func([]uint64) []uint64) []uint64 {
	const bothSigns, rowsBetweenStops = 2, 5
	var place func(rows, cols tile.Set, signs int, node uint64)
	place = func(rows, cols tile.Set, signs int, node uint64) {
		if rows == 0 {
			nodes = append(nodes, node)
			return
		}
		if rows.Size() > rowsBetweenStops {
			if stop.Stopped() {
				return
			}
			if spill != nil {
				nodes = spill(nodes)
			}
		}
		row := rows.Innermost()
		for rest := cols; rest != 0; rest &= rest - 1 {
			for sign := range signs {
				if cell := s.rows[row].Diagonals(rest.Outermost()*bothSigns+sign, fallingBit); cell != 0 && node&cell == cell {
					place(rows^1<<row, cols^rest&-rest, bothSigns, node^cell)
				}
			}
		}
	}
	all := uint64(1)<<s.diagonals - 1
	place(rows, s.cols, 1, tag|all|all<<fallingBit)
	return nodes
}
