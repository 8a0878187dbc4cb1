package simd

import "unsafe"

// A chunk is 256 slots for nodes, shared equally between the lanes. Turned on its
// side it is a vector for each diagonal, with a bit for each slot.
const (
	NarrowLanes = 32 // of 8 slots, counted in 16 bits, which stick at their highest value
	WideLanes   = 4  // of 64 slots, counted in 64 bits

	chunkSlots  = 256
	vectorBytes = chunkSlots / 8
	maxLines    = 16
	rowBytes    = maxLines * vectorBytes
	// The extra 64 bytes keep one cell's chunks out of the same cache set.
	chunkBytes = maxLines*rowBytes + 64
	// Each chunk adds at most 16 to a byte-wide sum.
	chunksAtOnce = 15
	nodesAtOnce  = 4096
)

// Counter is the type of a table's counts.
type Counter interface{ uint16 | uint64 }

// Lanes is the number of counts in each entry of a table.
func Lanes[C Counter]() int {
	if unsafe.Sizeof(C(0)) == 2 {
		return NarrowLanes
	}
	return WideLanes
}

// Table is a sequence of entries, each with a count for every lane.
type Table struct {
	counts         unsafe.Pointer
	lanes, entries int
}

// NewTable views counts as a table.
func NewTable[C Counter](counts []C) Table {
	return Table{unsafe.Pointer(&counts[0]), Lanes[C](), len(counts) / Lanes[C]()}
}

// Lanes is the number of counts in each entry.
func (t Table) Lanes() int { return t.lanes }

// Entries is the number of entries.
func (t Table) Entries() int { return t.entries }

// Tag is the high bits that put a node in a lane: 5 of them, or 2 if lanes are wide.
func (t Table) Tag(lane int) uint64 {
	if t.lanes == WideLanes {
		return uint64(lane) << 62
	}
	return uint64(narrowSlot(lane)) << 59
}

// Row is a row of cells. Column c lies on the diagonals c above those of column 0.
type Row struct {
	rising, falling int64            // as offsets among the diagonals' vectors
	open            [maxLines]uint32 // all ones, or zero for a closed cell
}

// NewRow takes the bits of column 0's diagonals, and the set of open columns.
func NewRow(rising, falling int, open uint16) Row {
	row := Row{rising: int64(rising * vectorBytes), falling: int64(falling * vectorBytes)}
	for col := range row.open {
		row.open[col] = -uint32(open >> col & 1)
	}
	return row
}

// RowPair is two rows to be filled, and where their entries begin in the table.
type RowPair struct{ first, second, gap, entry uint32 }

// NewRowPair takes two indices into rows.
func NewRowPair(rows []Row, first, second, entry int) RowPair {
	gap := rows[first].rising - rows[second].rising
	return RowPair{uint32(first * rowBytes), uint32(second * rowBytes), uint32(max(gap, -gap)), uint32(entry)}
}

// ColumnPair is two columns to be filled, and their entry among a RowPair's.
type ColumnPair struct{ first, second, gap, entry uint16 }

// NewColumnPair takes two columns, the lower first.
func NewColumnPair(first, second, entry int) ColumnPair {
	return ColumnPair{uint16(first * vectorBytes), uint16(second * vectorBytes), uint16((second - first) * vectorBytes), uint16(entry)}
}

// Tally counts the ways to add two queens to each node of a list. It holds only
// working memory, and its zero value is ready to use.
type Tally struct{ *scratch }

// scratch is allocated alone, which aligns it to a page.
type scratch struct {
	slots [nodesAtOnce * NarrowLanes]uint64 // [depth][lane]; zero between calls
	cells [chunksAtOnce * chunkBytes]byte   // [chunk][row][column]: the slots where a cell is free
	work  [2 * 64 * vectorBytes]byte
}

// Add counts, for every pair of rows and pair of columns, the ways to put two
// queens there that are free in a node and do not attack each other, and adds
// them to the pairs' entry in the node's lane. The nodes have the given number of
// diagonals, and cols is the set of columns that colPairs use.
func (t *Tally) Add(table Table, nodes []uint64, diagonals int, rows []Row, rowPairs []RowPair, cols uint16, colPairs []ColumnPair) {
	if t.scratch == nil {
		t.scratch = new(scratch)
	}
	for len(nodes) > 0 {
		part := nodes[:min(len(nodes), nodesAtOnce)]
		nodes = nodes[len(part):]
		var chunks int
		if table.lanes == WideLanes {
			chunks = dealWide(&t.slots[0], part)
		} else {
			chunks = dealNarrow(&t.slots[0], part)
		}
		for first := 0; first < chunks; first += chunksAtOnce {
			count := min(chunksAtOnce, chunks-first)
			for i := range count {
				turn(&t.work[0], &t.slots[(first+i)*chunkSlots], (diagonals+7)/8)
				freeCells(&t.cells[i*chunkBytes], &t.work[0], rows, uint64(cols))
			}
			if table.lanes == WideLanes {
				countWide((*uint64)(table.counts), &t.cells[0], count, rowPairs, colPairs)
			} else {
				countNarrow((*uint16)(table.counts), &t.cells[0], count, rowPairs, colPairs)
			}
		}
	}
}
