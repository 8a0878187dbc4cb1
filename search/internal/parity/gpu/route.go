package gpu

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Route is a grid.Route as the card needs it.
type Route struct {
	branches [][][]branch // by grid rows filled, and then by waypoint
	// leaves has each leaf's tails. It has several only if one cannot hold its rows.
	leaves  [][]placedTail
	tails   []tail
	entries []entries // by row set
}

// branch fills a row, and leads to a waypoint of the next depth.
type branch struct {
	row Row
	to  int
}

type placedTail struct{ index, rowSetsBefore uint32 }

// NewRoute takes a route's row sets in its own order, and the row of each of their bits. They have at least two rows.
func NewRoute(route *grid.Route, rowSets []tile.Set, rowOf func(bit int) Row) *Route {
	r, leafDepth := new(Route), rowSets[0].Size()-grid.TailRows
	for depth, points := range route.Levels[:leafDepth] {
		branches := make([][]branch, len(points))
		for i, point := range points {
			for _, next := range point.Next {
				branches[i] = append(branches[i], branch{rowOf((route.Levels[depth+1][next].Rows ^ point.Rows).Innermost()), next})
			}
		}
		r.branches = append(r.branches, branches)
	}
	var lastRows [][2]Row
	for _, leaf := range route.Levels[leafDepth] {
		lastRows = lastRows[:0]
		for _, rowSet := range leaf.Next {
			rest := rowSets[rowSet] ^ leaf.Rows
			lastRows = append(lastRows, [2]Row{rowOf(rest.Innermost()), rowOf(rest.Outermost())})
		}
		r.addLeaf(lastRows)
	}
	return r
}

// addLeaf takes the last two rows of each of its row sets.
func (r *Route) addLeaf(rowSets [][2]Row) {
	var tails []placedTail
	for len(rowSets) > 0 {
		t, before := tailOf(rowSets), uint32(len(r.entries))
		for place := range t.rowSetCount {
			r.entries = append(r.entries, entries{before, uint16(place), uint16(t.rowSetCount)})
		}
		tails = append(tails, placedTail{uint32(len(r.tails)), before})
		r.tails, rowSets = append(r.tails, t), rowSets[t.rowSetCount:]
	}
	r.leaves = append(r.leaves, tails)
}

// tailOf takes as many of the first row sets as fit.
func tailOf(rowSets [][2]Row) (t tail) {
	rows := make([]Row, 0, mostTailRows+2)
	for _, rowSet := range rowSets {
		var places [2]uint8
		for i, row := range rowSet {
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
			places[i] = uint8(slices.Index(rows, row))
		}
		if len(rows) > mostTailRows {
			break
		}
		t.rowSets[t.rowSetCount] = places
		t.rowSetCount, t.rowCount = t.rowSetCount+1, uint32(copy(t.rows[:], rows))
	}
	t.perRow, t.perRowSet = 1<<20/t.rowCount+1, 1<<20/t.rowSetCount+1
	return t
}
