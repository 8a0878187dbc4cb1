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

// narrowSlot undoes the order in which turn and countNarrow leave the lanes.
func narrowSlot(lane int) int { return lane%8*4 + lane/8%2*2 + lane/16 }
