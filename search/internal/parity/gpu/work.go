// Package gpu counts tiles of the parity method on NVIDIA cards. docs/spec/method.md describes how.
package gpu

// Work is two colours' searches, and the weights of their products. Each colour's seed row
// sets are the other's grid row sets, in the same order, and their goals correspond.
type Work struct {
	Colours [2]Colour
	// UnitWeights goes by the first colour's grid row set, and then the second's.
	// A unit's weight times a goal's is at most 8.
	UnitWeights, GoalWeights []uint8
	// LevelNodes, if not 0, has larger levels searched in parts even where there is room for them.
	LevelNodes uint64
}

// Colour is one colour's search: its seed rows take all the seed columns, and its grid rows
// take the columns of a goal. There are at least one seed row and two grid rows.
type Colour struct {
	SeedColumns, GridColumns Lattice
	SeedRows                 [][]Row      // by seed row set
	Route                    [][][]Branch // by grid rows filled, and then by waypoint
	// Leaves has the last two rows of each grid row set, by the waypoint at the route's end.
	Leaves [][][2]Row
}

// Lattice has the sets of columns that a search passes through, by size. The largest are its
// goals, and every set without one of its columns is in the level before.
type Lattice [][]uint16

// Row has the diagonals of its first cell, numbered from 0 to 31, and its open cells.
// Each further cell lies on the next diagonals.
type Row struct {
	Rising, Falling uint8
	Open            uint16
}

// Branch fills a row, and leads to a waypoint of the next depth.
type Branch struct {
	Row Row
	To  int
}

// Count is Low + 2^32 * High.
type Count struct{ Low, High uint64 }

func (l Lattice) goals() []uint16 { return l[len(l)-1] }

// columns is those of any goal.
func (l Lattice) columns() (all uint16) {
	for _, goal := range l.goals() {
		all |= goal
	}
	return all
}
