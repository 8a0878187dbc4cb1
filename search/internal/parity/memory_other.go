//go:build !linux

package parity

// reserve leaves buffers to grow on the heap.
func reserve(*vectorKernel, int) []uint64 { return nil }
