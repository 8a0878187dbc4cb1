//go:build !purego

package simd

// Only the low half of each byte stands for slots, since VPSHUFB counts four bits at a time.
func init() { AVX2 = vectorSteps(128, 0x0F0F0F0F, firstSlotAVX2) }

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
