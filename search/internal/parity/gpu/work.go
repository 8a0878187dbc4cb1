// Package gpu counts tiles of the parity method, and of the rolled board, on NVIDIA cards. docs/spec/method.md describes how.
package gpu

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Work is a sum of products. A colour has a table with a count for each of its row sets and each goal of some
// Columns. Every meeting of row sets, with every meeting of goals, adds black's count times white's, times both weights.
type Work struct {
	// Starts goes by colour. A colour's row sets are numbered by start, and then in the order of its route.
	Starts      [2][]Start
	RowMeetings []Meeting
	// Products are taken in order. A colour is searched again whenever its Columns change.
	Products []Product
	// LevelNodes, if not 0, has larger levels searched in parts even where there is room for them.
	LevelNodes uint64
}

// Start is a set of seed rows, which is not empty, and the route from there.
type Start struct {
	SeedRows []Row
	Route    *Route
}

// Row has the diagonals of its first cell, and its closed cells. Each further cell lies on the next
// diagonals. They are numbered modulo 32, and the first are at most 32.
type Row struct {
	Rising, Falling uint8
	Closed          uint16
}

// Product is each colour's columns, and the meetings of their goals.
type Product struct {
	Columns  [2]*Columns
	Meetings []Meeting
}

// Meeting is a row set of each colour, or a goal of each. Its weight is at most 8.
type Meeting struct {
	Of     [2]uint32
	Weight uint32
}

// Columns is a colour's sets of columns. Its seed rows take all the seed columns, and its grid rows take those of a goal.
type Columns struct{ seeds, grid lattice }

// MostLacking is how many grid columns there may be, beyond those that a goal has before its tail.
const MostLacking = mostColumns

// lattice has the sets of columns that a search passes through, by size. The largest are its
// goals, and every set without one of its columns is in the level before.
type lattice [][]tile.Set

// Columns takes fewer than 2^16 goals of one size, all different. No two columns of a goal are more than 15 apart.
func (k *Kernel) Columns(seeds tile.Set, goals []tile.Set) *Columns {
	return &Columns{newLattice(&k.lattice, []tile.Set{seeds}), newLattice(&k.lattice, goals)}
}

func newLattice(scratch *grid.Lattice, goals []tile.Set) lattice {
	scratch.Build(lattice{goals}.columns().Innermost()+1, len(goals), func(index int) tile.Set { return goals[index] })
	return copyLattice(scratch, goals[0].Size())
}

func copyLattice(from *grid.Lattice, goalSize int) lattice {
	l := make(lattice, goalSize+1)
	for size := range l {
		l[size] = slices.Clone(from.Levels[size])
	}
	return l
}

func (l lattice) goals() []tile.Set { return l[len(l)-1] }

// columns is those of any goal.
func (l lattice) columns() (all tile.Set) {
	for _, goal := range l.goals() {
		all |= goal
	}
	return all
}
