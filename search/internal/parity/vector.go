package parity

import (
	"runtime"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// mostLanes is how many units to put side by side. The smaller a board, the fewer
// nodes a unit has for each set of columns, and the more it pays.
func mostLanes(n int) int {
	switch {
	case n <= 25:
		return simd.Lanes16
	case n <= 31:
		return simd.Lanes32
	}
	return simd.Lanes64 // a node has only two bits left for a tag
}

// vectorKernel tabulates each colour for the whole tile, sharing the search
// between its units, and multiplies the tables.
type vectorKernel struct {
	sweep   sweep
	colours [2]colour
	tables  tables
	plain   *plainKernel
}

// budget bounds a kernel's memory. More of it keeps lists long enough to fill
// vectors, and tiles whole.
type budget struct{ levelNodes, blackBytes int }

var usualBudget = budget{levelNodes: 2 << 20, blackBytes: 112 << 20}

// levelSize is how many nodes a level holds before it is searched on, by its height
// above the leaves.
func (b budget) levelSize(height int) int { return b.levelNodes >> min(height-1, 4) }

// newVectorKernel reserves what n=28 needs. Larger buffers move to the heap.
func newVectorKernel(b budget) *vectorKernel {
	const busyLevels, spareNodes, whiteBytes = 6, 1 << 18, 16 << 20
	k := new(vectorKernel)
	k.sweep.budget = b
	for height := 1; height <= busyLevels; height++ {
		k.sweep.levels[height].nodes = reserve(k, b.levelSize(height)+spareNodes)
	}
	k.tables = tables{black: reserve(k, b.blackBytes/8), white: reserve(k, whiteBytes/8)}
	return k
}

func (k *vectorKernel) count(t tile, stop stopper) uint128 {
	defer runtime.KeepAlive(k) // its buffers go with it
	t, possible := withoutCrowded(t)
	if !possible {
		return uint128{}
	}
	blackRows, whiteRows := t.oddRows[0].size(), t.board.complement(even, t.evenRows[0]).size()
	if min(blackRows, whiteRows) < tailRows { // only on small boards
		if k.plain == nil {
			k.plain = new(plainKernel)
		}
		return k.plain.count(t, stop)
	}
	k.sweep.stop = stop
	return k.countInLanes(t, mostLanes(t.board.n))
}

// countInLanes starts again with fewer lanes, and so wider counts, if a count is too large.
func (k *vectorKernel) countInLanes(t tile, lanes int) uint128 {
	if lanes >= simd.Lanes16 {
		if total, exact := countWith(k, t, crossSum16); exact {
			return total
		}
	}
	if lanes >= simd.Lanes32 {
		if total, exact := countWith(k, t, crossSum32); exact {
			return total
		}
	}
	total, _ := countWith(k, t, crossSum64)
	return total
}

// prepare readies both colours, and returns the tile with its row sets in the
// order of their tables' entries.
func (k *vectorKernel) prepare(t tile) tile {
	b := t.board
	t.oddRows = k.colours[black].route.build(t.oddRows)
	t.evenRows = b.complements(even, k.colours[white].route.build(b.complements(even, t.evenRows)))
	for shade := range k.colours {
		k.colours[shade].prepare(t, shade)
	}
	return t
}
