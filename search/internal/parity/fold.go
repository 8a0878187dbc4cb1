package parity

import "github.com/nqueens/nqueens/search/internal/simd"

// A half-turn solution is counted on the folded board: the lines on one side of the
// centre, each of which stands for itself and its image. A queen there takes two diagonals,
// numbered by the sum and the difference of its distances from the centre.
//
// For odd n, a line's parity is that of its distance. For even n the distances are odd
// numbers of half lines, so every line is odd, and there are no seeds.

// MaxFoldedN is the largest board whose half-turn solutions can be counted.
const MaxFoldedN = 2 * maxGridLines

func newFoldedBoard(n int) *board {
	b := &board{n: n}
	for line := range n / 2 {
		parity := odd
		if n%2 == 1 {
			parity = (n/2 - line) % 2
		}
		b.lines[parity] = append(b.lines[parity], line)
	}
	return b
}

// signs is the number of ways for a queen of one colour to take its two diagonals. For
// even n the other way belongs to the other colour.
func (b *board) signs() int { return 1 + b.n%2 }

// foldedCells lays out a row on the columns of one parity. The diagonals that a colour can use
// are every second one of each family, so halving their numbers leaves no gaps.
func (b *board) foldedCells(row, parity int) (cells simd.Cells) {
	for bit, col := range b.lines[parity] {
		sum, difference := b.n-1-row-col, max(row-col, col-row)
		for sign := range b.signs() {
			rising, falling := sum, difference
			if sign == 1 || b.n%2 == 0 && sum%2 == 0 {
				rising, falling = difference, sum
			}
			if cell := bit*b.signs() + sign; difference != 0 { // or the queen attacks its image
				cells.Rising[cell], cells.Falling[cell] = uint8((rising-1)/2), uint8((falling-1)/2)
				cells.Open |= 1 << cell
			}
		}
	}
	return cells
}

// gridParity is that of the rows in which a colour's queens take odd columns.
func (b *board) gridParity(shade int) int {
	if b.n%2 == 0 {
		return odd
	}
	return 1 - shade
}

// fold is set for a folded board. The route is left as it is.
func (c *colour) fold(t tile, shade int) {
	t = t.own(shade)
	b, rowSets, grid := t.board, [2][]set{even: t.evenRows, odd: t.oddRows}, t.board.gridParity(shade)
	c.seedRows, c.gridRows = rowSets[1-grid], rowSets[grid]
	c.diagonals, c.rows, c.straight, c.signs = b.n/2, c.rows[:0], false, b.signs()
	for _, row := range b.lines[grid] {
		c.rows = append(c.rows, b.foldedCells(row, odd))
	}
	seeds := &foldedSeeds{cols: t.evenCols, diagonals: c.diagonals}
	for _, row := range b.lines[1-grid] {
		seeds.rows = append(seeds.rows, b.foldedCells(row, even))
	}
	c.seeding = seeds
	c.lattice.build(len(b.lines[odd]), len(t.oddCols), func(co int) set { return t.oddCols[co] })
}

// foldedSeeds gives its first queen only one of its two signs, since changing every
// sign of a colour makes another placement. Each seed then stands for two.
type foldedSeeds struct {
	rows      []simd.Cells // by bit of a row set
	cols      set
	diagonals int
}

// seedWeight is the number of solutions that a product of two folded counts stands for.
func (t tile) seedWeight() uint64 {
	return twiceUnless(t.evenCols == 0) * twiceUnless(t.board.complement(even, t.evenCols) == 0)
}

func (s *foldedSeeds) appendSeeds(nodes []uint64, rows set, fallingBit int, tag uint64, stop stopper, spill func([]uint64) []uint64) []uint64 {
	const bothSigns, rowsBetweenStops = 2, 5
	var place func(rows, cols set, signs int, node uint64)
	place = func(rows, cols set, signs int, node uint64) {
		if rows == 0 {
			nodes = append(nodes, node)
			return
		}
		if rows.size() > rowsBetweenStops {
			if stop.stopped() {
				return
			}
			if spill != nil {
				nodes = spill(nodes)
			}
		}
		row := rows.innermost()
		for rest := cols; rest != 0; rest &= rest - 1 {
			for sign := range signs {
				if cell := s.rows[row].Diagonals(rest.outermost()*bothSigns+sign, fallingBit); cell != 0 && node&cell == cell {
					place(rows^1<<row, cols^rest&-rest, bothSigns, node^cell)
				}
			}
		}
	}
	all := uint64(1)<<s.diagonals - 1
	place(rows, s.cols, 1, tag|all|all<<fallingBit)
	return nodes
}

// withoutCrowdedFolded is withoutCrowded for a folded board.
func withoutCrowdedFolded(t tile) (tile, bool) {
	b := t.board
	least := func(shade, queens int) (spread int) {
		for i := range queens {
			// The two families' most central diagonals, in whole lines.
			first, second := 2*i+1, 2*i+2
			if b.n%2 == 1 {
				first, second = 2*i+2-shade, 2*i+2-shade
			}
			spread += 2 * (first*first + second*second)
		}
		return spread
	}
	queens := t.evenCols.size() + t.oddRows[0].size()
	return t.within(least(black, queens), b.wholeSpread()-least(white, b.n/2-queens))
}
