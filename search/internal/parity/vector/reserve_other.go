//go:build !linux

package vector

// reserve leaves buffers to grow on the heap.
func reserve(*workspace, int) []uint64 { return nil }
