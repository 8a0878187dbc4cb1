package gpu

// A warp of finish keeps its slices in shared memory, at so many bytes for each cell of each. With more room it
// adds to the table less often, but fewer blocks fit on a multiprocessor, and those hide each other's waits.
const (
	sliceCellBytes                = 8
	leastSliceRoom, mostSliceRoom = 200, 448
	// finishBlocks is how many have registers enough. The driver keeps reservedBytes of each one's shared memory.
	finishBlocks, reservedBytes = 9, 1 << 10
)

// sliceRoomFor takes the shared memory of a multiprocessor, and gives the most room that costs no block.
func sliceRoomFor(sharedBytes int32) uint32 {
	const grain = 128 // in which a block's memory is handed out
	for blocks := int32(finishBlocks); blocks > 1; blocks-- {
		room := ((sharedBytes/blocks/grain*grain-reservedBytes)/warpsInBlock - benchBytes) / sliceCellBytes
		if room >= leastSliceRoom {
			return uint32(min(room, mostSliceRoom))
		}
	}
	return leastSliceRoom
}
