//go:build arm64 && !purego

package simd

// Name is the kernel that this processor runs. Every arm64 processor has NEON.
func Name() string { return "neon" }

const (
	chunkSlots = 256
	slotBits   = 0xFFFFFFFF
)

// firstSlot is the lane itself, because turn keeps the lanes in order.
func firstSlot(lane, _ int) int { return lane }
