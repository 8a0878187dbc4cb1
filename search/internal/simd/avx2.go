//go:build amd64 && !purego

package simd

import "golang.org/x/sys/cpu"

// Name is the kernel that this processor runs, or empty if it has none.
func Name() string {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT {
		return "avx2"
	}
	return ""
}

// Only the low half of each byte stands for slots, since VPSHUFB counts four bits at a time.
const (
	chunkSlots = 128
	slotBits   = 0x0F0F0F0F
)

// firstSlot undoes the order in which turn and the counts leave the lanes.
func firstSlot(lane, lanes int) int {
	switch lanes {
	case Lanes16:
		return lane%2*16 + lane/2%2*8 + lane/4%2*4 + lane/8%2*2 + lane/16
	case Lanes32:
		return lane%2*4 + lane/2
	}
	return lane
}
