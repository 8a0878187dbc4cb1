package grid

import (
	"math"
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// On a rolled board a colour's lines are numbered in their own order, not from the edges inwards. Bit i of
// a set is for the i-th grid line, or for the seed line just before it. The grid is wider than a board, but each
// goal fits on one. So the diagonals of a placement are under n apart, and can be numbered modulo n.

// RollCols lays out the columns of a rolled board's colour, for the given sets of grid columns.
func (c *Colour) RollCols(n int, seedCols tile.Set, goals []tile.Set) {
	c.Diagonals, c.Rows, c.Straight, c.Signs = n, make([]simd.Cells, MaxLines), true, 1
	for row := range c.Rows {
		c.Rows[row].Open = 1<<MaxLines - 1
		for col := range MaxLines {
			c.Rows[row].Rising[col], c.Rows[row].Falling[col] = uint8((row+col)%n), uint8((col-row+MaxLines*n)%n)
		}
	}
	var all tile.Set
	for _, goal := range goals {
		all |= goal
	}
	c.seeding = rolledSeeds{n, seedCols}
	c.Lattice.Build(all.Innermost()+1, len(goals), func(index int) tile.Set { return goals[index] })
}

// BuildRolled is Build for a rolled board. A row set has the more nodes, the further apart its rows and the seeds' lie.
func (r *Route) BuildRolled(n int, seedRows tile.Set, goals []tile.Set, bundle int32) (ordered []tile.Set) {
	const growth = 2 // half or twice that costs up to 4% more
	return r.build(goals, bundle, func(rows tile.Set) float32 {
		return float32(math.Exp(growth * float64(Spread(seedRows, rows)) / float64((seedRows.Size()+rows.Size())*n*n)))
	})
}

// Spread is the sum of the squared distances between each two of a colour's rows, or of its columns.
func Spread(seeds, grid tile.Set) int {
	sum, squares := 0, 0
	for offset, set := range [2]tile.Set{seeds, grid} {
		for ; set != 0; set &= set - 1 {
			line := 2*bits.TrailingZeros32(uint32(set)) + offset
			sum, squares = sum+line, squares+line*line
		}
	}
	return (seeds.Size()+grid.Size())*squares - sum*sum
}

type rolledSeeds struct {
	n    int
	cols tile.Set
}

// AppendSeeds puts the seed cell (r, c) on the rising diagonal r+c-1 and the falling one c-r.
func (s rolledSeeds) AppendSeeds(nodes []uint64, rows tile.Set, fallingBit int, tag uint64, stop tile.Stopper, spill func([]uint64) []uint64) []uint64 {
	all := uint64(1)<<s.n - 1
	// The search has the seeds in the corner, and free turns their diagonals back to where they belong.
	top, left := rows.Outermost()%32, s.cols.Outermost()%32
	free := func(taken uint64, first int) uint64 {
		taken, first = taken&all, (first%s.n+s.n)%s.n
		return all &^ (taken<<first | taken>>(s.n-first))
	}
	var place func(rows tile.Set, cols, rising, falling uint64)
	place = func(rows tile.Set, cols, rising, falling uint64) {
		if rows == 0 {
			nodes = append(nodes, tag|free(rising, top+left-1)|free(falling, left-top-(s.n/2-1))<<fallingBit)
			return
		}
		if rows.Size() > tile.RowsBetweenStops {
			if stop.Stopped() {
				return
			}
			if spill != nil {
				nodes = spill(nodes)
			}
		}
		down := rows.Outermost()
		up := s.n/2 - 1 - down
		for open := cols &^ (rising>>down | falling>>up); open != 0; open &= open - 1 {
			queen := open & -open
			place(rows&(rows-1), cols^queen, rising|queen<<down, falling|queen<<up)
		}
	}
	place(rows>>top, uint64(s.cols>>left), 0, 0)
	return nodes
}
