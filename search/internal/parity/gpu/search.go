package gpu

import (
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// search is a colour as the card needs it.
type search struct {
	*workspace
	jobs       shared[job]
	levelNodes uint64
	table      driver.Address

	starts         []placedStart
	rowSets        uint64
	tails, entries driver.Address
	// added is what finish says that it added to the tables, and found is what they held.
	added, found shared[uint64]

	// The rest is set by aim.
	columns *Columns
	goals   uint32
	levels  []level // one for each row that is placed
}

type placedStart struct {
	Start
	firstTail, rowSetsBefore uint32
}

// level is how one more row is filled.
type level struct {
	step
	// fanOut is how many of its lists a node can reach.
	fanOut uint64
}

// newSearch puts a colour's rows on the desk.
func newSearch(w *workspace, starts []Start) *search {
	d := &w.desk
	s := &search{workspace: w, rowSets: rowSetsOf(starts), added: share[uint64](d, addedLines*lineNodes), found: share[uint64](d, 1)}
	var tails []tail
	firstTails, all := map[*Route]uint32{}, share[entries](d, int(s.rowSets))
	placed := all.values[:0]
	for _, start := range starts {
		if _, known := firstTails[start.Route]; !known {
			firstTails[start.Route], tails = uint32(len(tails)), append(tails, start.Route.tails...)
		}
		before := uint32(len(placed))
		s.starts = append(s.starts, placedStart{start, firstTails[start.Route], before})
		for _, e := range start.Route.entries {
			e.rowSetsBefore += before
			placed = append(placed, e)
		}
	}
	s.tails, s.entries = put(d, tails), all.address
	return s
}

func rowSetsOf(starts []Start) (count uint64) {
	for _, start := range starts {
		count += uint64(len(start.Route.entries))
	}
	return count
}

// aim puts some columns on the desk.
func (s *search) aim(c *Columns) {
	s.columns, s.goals, s.levels = c, uint32(len(c.grid.goals())), nil
	leafDepth := len(s.starts[0].Route.branches)
	s.addLevels(c.seeds, len(c.seeds)-1)
	s.addLevels(c.grid, leafDepth)
	last := &s.levels[len(s.levels)-1].step
	last.lacks, last.endings = s.putEndings(c.grid, leafDepth)
	last.tails, last.table, last.added, last.sliceRoom = s.tails, s.table, s.added.address, s.sliceRoom
}

// addLevels goes so many rows into a lattice.
func (s *search) addLevels(l lattice, rows int) {
	columns := l.columns()
	places := share[uint16](&s.desk, 2<<columns.Innermost())
	for filled, sets := range l[1 : rows+1] {
		for i, set := range l[filled] {
			places.values[set] = uint16(i)
		}
		s.levels = append(s.levels, level{
			step{arena: s.arena, sets: put(&s.desk, sets), places: places.address, lists: uint32(len(sets))},
			uint64(columns.Size() - filled),
		})
	}
}

// putEndings lists the ways in which two more columns make a goal of each set of a size.
func (s *search) putEndings(l lattice, size int) (lacksAt, endingsAt driver.Address) {
	columns, goals := l.columns(), l.goals()
	goalOf := make([]uint16, 2<<columns.Innermost()) // 1 + its place, or 1 for a set of the level before
	for i, goal := range goals {
		goalOf[goal] = uint16(i + 1)
	}
	for _, set := range l[size+1] {
		goalOf[set] = 1
	}
	// A goal is reached by each two of its columns.
	lacks, endings, used := share[lack](&s.desk, len(l[size])), share[ending](&s.desk, len(goals)*(size+2)*(size+1)/2), uint32(0)
	for list, set := range l[size] {
		lack := &lacks.values[list]
		lack.firstEnding = used
		for rest := columns &^ set; rest != 0; rest &= rest - 1 {
			higher, more := uint8(bits.TrailingZeros32(uint32(rest))), set|rest&-rest
			if goalOf[more] == 0 {
				continue
			}
			for place, lower := range lack.columns[:lack.columnCount] {
				if goal := goalOf[more|tile.Set(1)<<lower]; goal > 0 {
					endings.values[used] = ending{lower: uint8(place) | (higher-lower)<<4, higher: uint8(lack.columnCount), goal: goal - 1}
					used++
				}
			}
			lack.columns[lack.columnCount] = higher
			lack.columnCount++
		}
		lack.endings = uint16(used - lack.firstEnding)
	}
	return lacks.address, endings.address
}

// branches is the ways on from a group with so many rows filled.
func (s *search) branches(filled int, g group) []branch {
	start := &s.starts[g.start]
	if filled < len(start.SeedRows) {
		return []branch{{row: start.SeedRows[filled]}}
	}
	return start.Route.branches[filled-len(start.SeedRows)][g.waypoint]
}
