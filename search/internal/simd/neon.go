//go:build arm64 && !purego

package simd

// Name is the kernel that this processor runs. Every arm64 processor has NEON.
func Name() string { return "neon" }

// narrowSlot is the lane itself, because turn keeps the lanes in order.
func narrowSlot(lane int) int { return lane }
