//go:build !linux

package parity

// reserve leaves buffers to grow on the heap.
func reserve(*workspace, int) []uint64 { return nil }
