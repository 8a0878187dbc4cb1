// Package blocks holds the AVX-512 steps that search one unit at a time.
//
// A node has a bit set for each free diagonal. A list of nodes is kept in blocks of 64,
// with one vector for each byte of a node; a spare slot holds a node with nothing free.
// Nothing here may be used unless the avx512 kernel is available.
package blocks

import (
	"slices"

	"github.com/nqueens/nqueens/search/internal/simd"
)

//go:generate go run -C ../_asm ./blocks -out ../blocks/steps_amd64.s -pkg blocks

const (
	vectorBytes = 64
	blockNodes  = 64
	maxColumns  = simd.MaxColumns
	// straightColumns bounds the gap between two straight rows, or two of their columns, that are counted together.
	straightColumns = 16
)

// Shape is where a node keeps its diagonals.
type Shape struct {
	bytes int
	// FallingBit is that of the first falling diagonal. The rising ones start at bit 0.
	FallingBit int
}

// NewShape puts so many rising diagonals, 32 at most, within the first four bytes of a
// node, and as many falling ones within the last four.
func NewShape(diagonals int) Shape {
	bytes := max(5, (2*diagonals+7)/8)
	return Shape{bytes, max(diagonals, 8*(bytes-4))}
}

func (s Shape) blockBytes() int { return s.bytes * vectorBytes }

// atLeast returns a buffer that is long enough, and so large that the allocator aligns it
// to a page. It keeps no contents.
func atLeast[T byte | uint32 | uint64](buffer []T, size int) []T {
	if len(buffer) >= size {
		return buffer
	}
	buffer = slices.Grow(buffer[:0], max(size, 1<<15))
	return buffer[:cap(buffer)]
}
