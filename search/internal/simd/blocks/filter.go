package blocks

import (
	"iter"

	"github.com/nqueens/nqueens/search/internal/simd"
)

// Row is the cells on which the next queen may go.
type Row struct {
	// clears[b][c] is what a queen in column c leaves free of a node's byte b. The last
	// entry is zero, and makes the spare slots of a block.
	clears [8][vectorBytes]byte
	// probes say where a cell's two diagonals are. A closed cell has no bits, and so is never free.
	probes [maxColumns][2]struct{ offset, bit uint32 }
}

// Set lays out the row.
func (r *Row) Set(shape Shape, cells *simd.Cells) {
	*r = Row{}
	for col := range maxColumns {
		if !cells.IsOpen(col) {
			continue
		}
		for b := range r.clears {
			r.clears[b][col] = 0xFF
		}
		for family, bit := range [2]int{int(cells.Rising[col]), shape.FallingBit + int(cells.Falling[col])} {
			r.clears[bit/8][col] &^= 1 << (bit % 8)
			r.probes[col][family].offset, r.probes[col][family].bit = uint32(bit/8*vectorBytes), 0x01010101<<(bit%8)
		}
	}
}

// Source is a list whose nodes are to take a queen in some column. An errand is the
// same for one block: its offset takes the place of the list's.
type Source struct {
	list          uint32
	column, probe uint16
}

// NewSource takes the number of a list in its level.
func NewSource(list, column int) Source {
	return Source{uint32(8 * list), uint16(column), uint16(16 * column)}
}

const (
	errandsPlanned = 2048
	errandsAtOnce  = 64 // their blocks stay in the nearest cache
	sievedTogether = 4
	spareErrands   = 128 // plan writes past the last, and pack looks ahead
)

// Filter makes the lists of a level from those of the one before, a batch at a time.
// Its zero value is ready to use.
type Filter struct {
	shape   Shape
	from    *Level
	errands []uint64
	ends    []uint32 // of each planned list's errands
	picks   []byte   // for each errand, the slots of the nodes that it keeps
	kept    []uint64 // the same, as a mask

	firstList, firstErrand int // of the batch
	batchEnds              []uint32
}

// Batches readies one batch after another. Each list to be made has perList sources,
// among which no list comes more than twice.
func (f *Filter) Batches(shape Shape, from *Level, sources []Source, perList int) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		lists := len(sources) / perList
		f.shape, f.from, f.ends = shape, from, atLeast(f.ends, lists)
		f.errands = atLeast(f.errands, errandsPlanned+2*from.end/shape.blockBytes()+spareErrands)
		for first := 0; first < lists; {
			ends := f.ends[:plan(&f.errands[0], &f.ends[0], &from.lists[0], sources[first*perList:], perList, shape.blockBytes(), errandsPlanned)]
			clear(f.errands[ends[len(ends)-1]:][:sievedTogether]) // or the sieve would read blocks that do not exist
			for start := 0; len(ends) > 0; {
				size := 1
				for size < len(ends) && int(ends[size-1]) < start+errandsAtOnce {
					size++
				}
				f.firstList, f.firstErrand, f.batchEnds = first, start, ends[:size]
				end := int(ends[size-1])
				if end > start && !yield(struct{}{}) {
					return
				}
				first, start, ends = first+size, end, ends[size:]
			}
		}
	}
}

// Extend adds the batch's lists to a level: the nodes of their sources that have the
// row's cell free, with that cell taken.
func (f *Filter) Extend(row *Row, to *Level) {
	f.apply(packers[f.shape.bytes].blocks, f.shape.blockBytes(), row, to, to.lists[f.firstList:][:len(f.batchEnds)])
}

// A packer joins the nodes that errands keep into lists, from errand first and byte start on.
type packer func(out *uint64, start int, lists *list, nodes *uint64, row *Row, picks *byte, kept, errands *uint64, first int, ends []uint32) (end int)

func (f *Filter) apply(pack packer, blockBytes int, row *Row, to *Level, lists []list) {
	errands := f.errands[f.firstErrand:f.batchEnds[len(f.batchEnds)-1]]
	// A packer reads up to a vector on either side of an errand's picks.
	f.picks, f.kept = atLeast(f.picks, (len(errands)+sievedTogether+2)*vectorBytes), atLeast(f.kept, len(errands)+sievedTogether)
	to.makeRoom(len(errands) * blockBytes)
	nodes, picks := f.from.start(), &f.picks[vectorBytes]
	sieve(picks, &f.kept[0], nodes, row, errands)
	to.end = pack(to.start(), to.end, &lists[0], nodes, row, picks, &f.kept[0], &f.errands[0], f.firstErrand, f.batchEnds)
}
