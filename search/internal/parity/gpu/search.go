package gpu

import (
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// search is a colour as the card needs it.
type search struct {
	*workspace
	colour *Colour
	levels []level // one for each row that is placed
	// leafTails has each leaf's tails. It has several only if one cannot hold its rows.
	leafTails [][]placedTail
	entries   []entries // by grid row set
	added     shared[uint64]
	// The rest is set by run.
	jobs       shared[job]
	levelNodes uint64
}

// level is how one more row is filled.
type level struct {
	step
	// fanOut is how many of its lists a node can reach.
	fanOut uint64
}

type placedTail struct{ index, firstEntry uint32 }

// newSearch puts on the desk all that stays the same throughout a colour's search.
func newSearch(w *workspace, c *Colour, table driver.Address) *search {
	s := &search{workspace: w, colour: c, added: share[uint64](&w.desk, addedLines*lineNodes)}
	s.addLevels(c.SeedColumns, len(c.SeedColumns)-1)
	s.addLevels(c.GridColumns, len(c.Route))
	last := &s.levels[len(s.levels)-1].step
	s.addEndings(last)
	last.tails, last.table, last.added = put(&w.desk, s.cutTails()), table, s.added.address
	return s
}

// addLevels goes so many rows into a lattice.
func (s *search) addLevels(l Lattice, rows int) {
	columns := l.columns()
	places := share[uint16](&s.desk, 1<<bits.Len16(columns))
	for filled, sets := range l[1 : rows+1] {
		for i, set := range l[filled] {
			places.values[set] = uint16(i)
		}
		s.levels = append(s.levels, level{
			step{arena: s.arena, sets: put(&s.desk, sets), places: places.address, lists: uint32(len(sets))},
			uint64(bits.OnesCount16(columns) - filled),
		})
	}
}

// addEndings lists the ways in which two more columns make a goal of each list of a leaf.
func (s *search) addEndings(last *step) {
	l, size := s.colour.GridColumns, len(s.colour.Route)
	columns, goals := l.columns(), l.goals()
	goalOf := make([]uint16, 1<<bits.Len16(columns)) // 1 + its place
	for i, goal := range goals {
		goalOf[goal] = uint16(i + 1)
	}
	last.lacking = uint32(bits.OnesCount16(columns) - size)
	// A goal is reached by each two of its columns.
	lacks, endings, used := share[lack](&s.desk, len(l[size])), share[ending](&s.desk, len(goals)*(size+2)*(size+1)/2), uint32(0)
	for list, set := range l[size] {
		var lacked [16]uint8
		lack := lack{firstEnding: used}
		for higher, rest := uint8(0), columns&^set; rest != 0; higher, rest = higher+1, rest&(rest-1) {
			lacked[higher] = uint8(bits.TrailingZeros16(rest))
			lack.columns |= uint64(lacked[higher]) << (4 * higher)
			for lower, column := range lacked[:higher] {
				if goal := goalOf[set|rest&-rest|1<<column]; goal > 0 {
					endings.values[used] = ending{lower: uint8(lower), higher: higher, gap: lacked[higher] - column, goal: uint32(goal - 1)}
					used++
				}
			}
		}
		lack.endings = used - lack.firstEnding
		lacks.values[list] = lack
	}
	last.lacks, last.endings = lacks.address, endings.address
}

// cutTails also lays out a seed row set's part of the table: by tail, then by goal, then by row set.
func (s *search) cutTails() (tails []tail) {
	goals := len(s.colour.GridColumns.goals())
	s.leafTails = make([][]placedTail, len(s.colour.Leaves))
	for leaf, rowSets := range s.colour.Leaves {
		for len(rowSets) > 0 {
			t, first := tailOf(rowSets), uint32(len(s.entries)*goals)
			for i := range t.rowSetCount {
				s.entries = append(s.entries, entries{first + i, t.rowSetCount})
			}
			s.leafTails[leaf] = append(s.leafTails[leaf], placedTail{uint32(len(tails)), first})
			tails, rowSets = append(tails, t), rowSets[t.rowSetCount:]
		}
	}
	return tails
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
	t.perRow, t.perRowSet = 1<<16/t.rowCount+1, 1<<16/t.rowSetCount+1
	return t
}

// branches is the ways on from a group with so many rows filled.
func (s *search) branches(filled int, g group) []Branch {
	seedRows := s.colour.SeedRows[g.seedRowSet]
	if filled < len(seedRows) {
		return []Branch{{Row: seedRows[filled]}}
	}
	return s.colour.Route[filled-len(seedRows)][g.waypoint]
}

// addedSum is how many placements the card says that it added to the table.
func (s *search) addedSum() (sum uint64) {
	for _, part := range s.added.values {
		sum += part
	}
	return sum
}
