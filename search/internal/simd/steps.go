//go:build (amd64 || arm64) && !purego

package simd

// gather is Gather without the bounds checks.
//
//go:noescape
func gather(out, nodes *uint64, sources []Source) int

// dealMany and dealFew put nodes in the first empty slots of their lanes, and return
// the depth of the fullest lane. dealMany is for 32 lanes. dealFew is for 4 or 8,
// and stops early rather than let a lane grow deeper than 128.
//
//go:noescape
func dealMany(slots *uint64, nodes []uint64) (depth int)

//go:noescape
func dealFew(slots *uint64, nodes []uint64, tagBits int) (depth, dealt int)

// turn transposes a chunk into the first 64 vectors of work, one for each bit of a
// node's lowest bytes, and empties the chunk.
//
//go:noescape
func turn(work *byte, chunk *uint64, bytes int)

// freeCells combines the diagonals' vectors into one for each of the rows' cells in cols,
// a row's cells side by side.
//
//go:noescape
func freeCells(cells, diagonals *byte, rows []Row, cols uint64)

// count16, count32 and count64 add to a table, for every two rows and two columns
// that are not as far apart, the slots in which two opposite corners are free.
//
//go:noescape
func count16(table *uint16, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func count32(table *uint32, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func count64(table *uint64, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func prefetch(start *byte, bytes int)
