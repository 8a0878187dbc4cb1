package simd

import "math/bits"

// A chunk is chunkSlots slots for nodes, which the lanes take in turn. Turned on its
// side it is a vector for each diagonal, with a bit for each slot.
const (
	vectorBytes = 32
	maxLines    = 16
	rowBytes    = maxLines * vectorBytes
	// The extra 64 bytes keep one cell's chunks out of the same cache set.
	chunkBytes = maxLines*rowBytes + 64
	// Each chunk adds at most 16 to a byte-wide sum.
	chunksAtOnce = 8
	nodesAtOnce  = 4096 // with 32 lanes
)

// Row is a row of cells. Column c lies on the diagonals c above those of column 0.
type Row struct {
	rising, falling int64            // as offsets among the diagonals' vectors
	open            [maxLines]uint32 // slotBits, or zero for a closed cell
}

// NewRow takes the bits of column 0's diagonals, and the set of open columns.
func NewRow(rising, falling int, open uint16) Row {
	row := Row{rising: int64(rising * vectorBytes), falling: int64(falling * vectorBytes)}
	for col := range row.open {
		row.open[col] = uint32(open>>col&1) * slotBits
	}
	return row
}

// RowPair is two rows to be filled.
type RowPair struct{ first, second, gap, _ uint16 }

// NewRowPair takes two indices into rows.
func NewRowPair(rows []Row, first, second int) RowPair {
	gap := rows[first].rising - rows[second].rising
	return RowPair{first: uint16(first * rowBytes), second: uint16(second * rowBytes), gap: uint16(max(gap, -gap))}
}

// ColumnPair is two columns to be filled, and the line of the table that counts them.
type ColumnPair struct{ first, second, gap, line uint16 }

// NewColumnPair takes two of the columns in cols, the lower first.
func NewColumnPair(cols uint16, first, second, line int) ColumnPair {
	place := func(col int) uint16 { return uint16(bits.OnesCount16(cols&(1<<col-1)) * vectorBytes) }
	return ColumnPair{place(first), place(second), uint16((second - first) * vectorBytes), uint16(line)}
}

// Tail is the rows that are left to fill, and where to count them: the i-th pair
// has the i-th entry of each line of the table.
type Tail struct {
	Table     Table
	Diagonals int // of a node
	Rows      []Row
	Pairs     []RowPair
}

// Tally counts the ways to add two queens to each node of a list. It holds only
// working memory, and its zero value is ready to use.
type Tally struct{ *scratch }

// scratch is allocated alone, which aligns it to a page.
type scratch struct {
	slots [nodesAtOnce * Lanes16]uint64   // [depth][lane]; zero between calls
	cells [chunksAtOnce * chunkBytes]byte // [chunk][row][unused column]: the slots where a cell is free
	work  [2 * 64 * vectorBytes]byte
}

// Add counts, for every pair of rows and pair of columns, the ways to put two
// queens there that are free in a node and do not attack each other, and adds
// them to the pairs' entry in the node's lane. cols is the set that colPairs were made
// with. Like any list, nodes must be followed by zeros: see Block.
func (t *Tally) Add(tail *Tail, nodes []uint64, cols uint16, colPairs []ColumnPair) {
	if t.scratch == nil {
		t.scratch = new(scratch)
	}
	table := &tail.Table
	lineBytes := table.lineEntries * table.entryBytes
	for len(nodes) > 0 {
		depth, dealt := t.deal(nodes, table)
		nodes = nodes[dealt:]
		chunks := (depth*table.lanes + chunkSlots - 1) / chunkSlots
		for first := 0; first < chunks; first += chunksAtOnce {
			count := min(chunksAtOnce, chunks-first)
			for i := range count {
				turn(&t.work[0], &t.slots[(first+i)*chunkSlots], (tail.Diagonals+7)/8)
				freeCells(&t.cells[i*chunkBytes], &t.work[0], tail.Rows, uint64(cols))
			}
			switch table.lanes {
			case Lanes16:
				count16((*uint16)(table.counts), lineBytes, &t.cells[0], count, tail.Pairs, colPairs)
			case Lanes32:
				count32((*uint32)(table.counts), lineBytes, &t.cells[0], count, tail.Pairs, colPairs)
			default:
				count64((*uint64)(table.counts), lineBytes, &t.cells[0], count, tail.Pairs, colPairs)
			}
		}
	}
}

// deal puts the first nodes in slots, and returns the depth of the fullest lane.
func (t *Tally) deal(nodes []uint64, table *Table) (depth, dealt int) {
	if table.lanes != Lanes16 {
		return dealFew(&t.slots[0], nodes, table.tagBits())
	}
	dealt = min(len(nodes), nodesAtOnce)
	return dealMany(&t.slots[0], nodes[:dealt]), dealt
}
