//go:build !linux

package vector

// reserve leaves buffers to grow on the heap.
func reserve(*workspace, int) (buffer []uint64, release func()) { return nil, nil }
