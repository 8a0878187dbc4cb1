//go:build !purego

package simd

const neonSlots = 256

// A lane's first slot is its own number, because turn keeps the lanes in order.
func init() { NEON = vectorSteps(neonSlots, 0xFFFFFFFF, func(lane, _ int) int { return lane }) }
