//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// AVX2 and NEON have the same steps, and a build has at most one of them.

// gather is Steps.Gather without the bounds checks.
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
// node's lowest bytes, and empties the chunk. Only so many first slots may hold a node.
//
//go:noescape
func turn(work *byte, chunk *uint64, bytes, slots int)

// freeCells combines the diagonals' vectors into one for each of the rows' cells in cols,
// a row's cells side by side.
//
//go:noescape
func freeCells(cells, diagonals *byte, rows []Row, cols uint64)

// count16, count32 and count64 add to a table, for every two rows and two columns
// that are not as far apart, the slots in which two opposite corners are free.
//
//go:noescape
func count16(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func count32(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func count64(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

//go:noescape
func prefetch(start *byte, bytes int)

// vectorSteps gives the steps for 16, 32 and 64-bit counts.
func vectorSteps(chunkSlots int, slotBits uint32, firstSlot func(lane, lanes int) int) []*Steps {
	dealBy := func(tagBits int) dealer {
		return func(slots *uint64, nodes []uint64) (depth, dealt int) { return dealFew(slots, nodes, tagBits) }
	}
	all := []*Steps{
		{Lanes: Lanes16, CountBytes: 2, deal: inBatches(dealMany), count: count16},
		{Lanes: Lanes32, CountBytes: 4, deal: dealBy(3), count: count32},
		{Lanes: Lanes64, CountBytes: 8, deal: dealBy(2), count: count64},
	}
	for _, s := range all {
		s.chunkSlots, s.chunkBytes, s.slotBits = chunkSlots, chunkBytes, slotBits
		s.NodeBits = 64 - s.tagBits()
		s.firstSlot = func(lane int) int { return firstSlot(lane, s.Lanes) }
		s.gather, s.turn, s.freeCells = gather, turn, freeCells
		s.pickCells, s.countProducts = pickCellsByWords, countProductsByWords
	}
	return all
}
