//go:build !purego

package simd

// Only the low half of each byte stands for slots, since VPSHUFB counts four bits at a time.
func init() {
	AVX2 = vectorSteps(128, 0x0F0F0F0F, firstSlotAVX2)
	for _, s := range AVX2 {
		s.pickCells, s.countProducts = pickCells, countProducts
		s.turnSlices, s.spreadCells, s.countBundles = turnSlices, spreadCells, countBundles
	}
}

// pickCells combines the diagonals' vectors into one for each of the rows' cells in cols.
//
//go:noescape
func pickCells(cells, diagonals *byte, rows []PickedRow, cols, slotBits uint32)

// countProducts adds up, for each ending and each entry of its line, the slots of the entry's products.
//
//go:noescape
func countProducts(table *uint32, products *Product, cells *byte, chunks, entries, perEntry int, endings []Ending)

// turnSlices is turn for a BundleTail. It leaves the chunk as it is, and puts each slice in one
// doubleword of each half of a vector.
//
//go:noescape
func turnSlices(work *byte, chunk *uint64, bytes int)

// spreadCells makes, for each column in cols, a vector for each of a chunk's slices and each side of a bundle.
//
//go:noescape
func spreadCells(columns, cells *byte, rows *[2][ProductBundle]uint32, cols uint32)

// countBundles adds to each ending's line the slots of the entries of one or two bundles.
//
//go:noescape
func countBundles(table *uint32, columns *byte, bundles []Bundle, slices, entries int, endings []Ending)

// firstSlotAVX2 undoes the order in which turn and the counts leave the lanes.
func firstSlotAVX2(lane, lanes int) int {
	switch lanes {
	case Lanes16:
		return lane%2*16 + lane/2%2*8 + lane/4%2*4 + lane/8%2*2 + lane/16
	case Lanes32:
		return lane%2*4 + lane/2
	}
	return lane
}
