//go:build !linux

package parity

// reserve leaves buffers to grow on the heap.
func reserve(*workspace, int) []uint64 { return nil }

// memoryShare claims none, since large buffers that grow on the heap take several times their size.
func memoryShare(int) uint64 { return 0 }
