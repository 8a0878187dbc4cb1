//go:build (amd64 || arm64) && !purego

package simd

// gather is Gather without the bounds checks.
//
//go:noescape
func gather(out, nodes *uint64, sources []Source) int

// dealNarrow and dealWide put each node in the first empty slot of its lane, and
// return how many chunks that takes.
//
//go:noescape
func dealNarrow(slots *uint64, nodes []uint64) int

//go:noescape
func dealWide(slots *uint64, nodes []uint64) int

// turn transposes a chunk into the first 64 vectors of work, one for each bit of a
// node's lowest bytes, and empties the chunk.
//
//go:noescape
func turn(work *byte, chunk *uint64, bytes int)

// freeCells combines the diagonals' vectors into one for each of the rows' cells in cols.
//
//go:noescape
func freeCells(cells, diagonals *byte, rows []Row, cols uint64)

// countNarrow and countWide add to a table, for every two rows and two columns that
// are not as far apart, the slots in which two opposite corners are free.
//
//go:noescape
func countNarrow(table *uint16, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func countWide(table *uint64, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)
