//go:build !linux

package parity

// reserve leaves buffers to grow on the heap.
func reserve[T uint16 | uint64](*vectorKernel, int) []T { return nil }
