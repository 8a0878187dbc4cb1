package vector

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

// Sources are found for so many lists at a time, so that their cache misses overlap.
const listsInBatch = 64

// level says where the nodes of one depth lie, and finds them for the depth that follows.
type level struct {
	lists []span // in the lattice's order
	// A large level is searched in parts. Only the lists of these column sets, and of those
	// between them, are in the current one.
	lowest, highest tile.Set

	sources []simd.Source
	ends    [listsInBatch]int // of each list's sources
}

type span struct{ start, end int32 }

// sourcesOfNext yields each list of the next depth that this part feeds, with its sources: for each
// of its columns, the nodes of the set without it, and the cells of the given row there.
func (s *listSweep) sourcesOfNext(depth, row int) iter.Seq2[int, []simd.Source] {
	return func(yield func(int, []simd.Source) bool) {
		from, colSets := &s.depths[depth], s.Lattice.Levels[depth+1]
		from.sources = slices.Grow(from.sources[:0], listsInBatch*(depth+1)*s.Signs)
		first, _ := slices.BinarySearch(colSets, from.lowest)
		for ; first < len(colSets) && !s.stop.Stopped(); first += listsInBatch {
			batch, start := colSets[first:min(first+listsInBatch, len(colSets))], 0
			from.find(batch, &s.Lattice, &s.cells[row], s.Signs)
			for i, end := range from.ends[:len(batch)] {
				if end > start && !yield(first+i, from.sources[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

func (l *level) find(batch []tile.Set, lattice *grid.Lattice, cells *[grid.MaxLines]uint64, signs int) {
	sources, lists, count := l.sources[:cap(l.sources)], l.lists, 0
	for i, cols := range batch {
		for rest := l.droppable(cols); rest != 0; rest &= rest - 1 {
			list := lists[lattice.Place(cols^rest&-rest)]
			for _, cell := range cells[rest.Outermost()*signs:][:signs] {
				sources[count] = simd.Source{Start: list.start, End: list.end, Cell: cell}
				// It is kept unless the cell is closed or the list empty. A branch would often be mispredicted.
				count += int((cell | -cell) & uint64(list.start-list.end) >> 63)
			}
		}
		l.ends[i] = count
	}
}

// droppable is the columns without which a set, of at least l.lowest, is in the current part.
func (l *level) droppable(cols tile.Set) tile.Set {
	upTo := func(most tile.Set) tile.Set { return 1<<bits.Len32(uint32(most)) - 1 }
	columns := cols & upTo(cols-l.lowest)
	if cols > l.highest {
		columns &^= upTo(cols - l.highest - 1)
	}
	return columns
}
