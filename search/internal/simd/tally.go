package simd

import "math/bits"

// A chunk is some hundred slots for nodes, which the lanes take in turn. Turned on its
// side it is a vector for each diagonal, with a bit for each slot. Offsets are for
// vectors of 32 bytes, and the steps with wider ones double them.
const (
	vectorBytes = 32
	maxLines    = 16
	rowBytes    = maxLines * vectorBytes
	// The extra 64 bytes keep one cell's chunks out of the same cache set.
	chunkBytes     = maxLines*rowBytes + 64
	wideChunkBytes = 2*maxLines*rowBytes + 64
	// Each chunk adds at most 16 to a byte-wide sum.
	chunksAtOnce = 8
	nodesAtOnce  = 4096 // with 8 or 16-bit counts
)

// Row is a row of cells. Column c lies on the diagonals c above those of column 0.
type Row struct {
	rising, falling int64            // as offsets among the diagonals' vectors
	open            [maxLines]uint32 // slotBits, or zero for a closed cell
}

// NewRow takes the bits of column 0's diagonals, and the set of open columns.
func (s *Steps) NewRow(rising, falling int, open uint16) Row {
	row := Row{rising: int64(rising * vectorBytes), falling: int64(falling * vectorBytes)}
	for col := range row.open {
		row.open[col] = uint32(open>>col&1) * s.slotBits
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
	Steps     *Steps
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
	slots [nodesAtOnce * Lanes8]uint64        // [depth][lane]; zero between calls
	cells [chunksAtOnce * wideChunkBytes]byte // [chunk][row][unused column]: the slots where a cell is free
	work  [2 * 64 * 2 * vectorBytes]byte
}

// Add counts, for every pair of rows and pair of columns, the ways to put two
// queens there that are free in a node and do not attack each other, and adds
// them to the pairs' entry in the node's lane. cols is the set that colPairs were made
// with. Like any list, nodes must be followed by zeros: see Block.
func (t *Tally) Add(tail *Tail, nodes []uint64, cols uint16, colPairs []ColumnPair) {
	if t.scratch == nil {
		t.scratch = new(scratch)
	}
	s := tail.Steps
	perChunk := bits.TrailingZeros(uint(s.chunkSlots))
	for len(nodes) > 0 {
		depth, dealt := s.deal(&t.slots[0], nodes)
		nodes = nodes[dealt:]
		chunks := (depth*s.Lanes + s.chunkSlots - 1) >> perChunk
		for first := 0; first < chunks; first += chunksAtOnce {
			count := min(chunksAtOnce, chunks-first)
			for i := range count {
				start := (first + i) * s.chunkSlots
				s.turn(&t.work[0], &t.slots[start], (tail.Diagonals+7)/8, min(s.chunkSlots, depth*s.Lanes-start))
				s.freeCells(&t.cells[i*s.chunkBytes], &t.work[0], tail.Rows, uint64(cols))
			}
			s.count(tail.Table.counts, tail.Table.lineBytes, &t.cells[0], count, tail.Pairs, colPairs)
		}
	}
}

// A dealer puts the first nodes in slots, and returns the depth of the fullest lane.
type dealer func(slots *uint64, nodes []uint64) (depth, dealt int)

// inBatches gives a step that deals every node no more than the slots can hold.
func inBatches(deal func(slots *uint64, nodes []uint64) (depth int)) dealer {
	return func(slots *uint64, nodes []uint64) (depth, dealt int) {
		dealt = min(len(nodes), nodesAtOnce)
		return deal(slots, nodes[:dealt]), dealt
	}
}
