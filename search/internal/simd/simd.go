// Package simd holds the vector steps that search several units side by side. They
// know nothing of boards: a node is a word with a bit set for each free diagonal, and
// a cell is free in a node when both of its diagonals are.
package simd

import "unsafe"

//go:generate go run -C _asm ./avx2 -out ../avx2_amd64.s -pkg simd
//go:generate go run -C _asm ./avx512 -out ../avx512_amd64.s -pkg simd

// The steps of each instruction set, nil unless this build has them. The caller must
// know that the processor does too.
var (
	AVX2, NEON []*Steps // for 16, 32 and 64-bit counts
	AVX512     []*Steps // for 8 and 16-bit counts
)

// Steps is the entry points of one instruction set for one width of count.
type Steps struct {
	Lanes      int // units side by side
	CountBytes int
	NodeBits   int // the most diagonals that a node may have

	chunkSlots, chunkBytes int
	slotBits               uint32 // the bits of a turned word that stand for slots

	firstSlot func(lane int) int
	gather    func(out, nodes *uint64, sources []Source) int
	deal      dealer
	turn      func(work *byte, chunk *uint64, bytes, slots int)
	freeCells func(cells, diagonals *byte, rows []Row, cols uint64)
	count     func(table unsafe.Pointer, lineBytes int, cells *byte, chunks int, rowPairs []RowPair, colPairs []ColumnPair)

	// The AVX512 steps have none of these.
	pickCells     func(cells, diagonals *byte, rows []PickedRow, cols, slotBits uint32)
	countProducts func(table *uint32, products *Product, cells *byte, chunks, entries, perEntry int, endings []Ending)

	// Only the AVX2 steps have these.
	turnSlices   func(work *byte, chunk *uint64, bytes int)
	spreadCells  func(columns, cells *byte, rows *[2][ProductBundle]uint32, cols uint32)
	countBundles func(table *uint32, columns *byte, bundles []Bundle, slices, entries int, endings []Ending)
}

// Block is the number of nodes that Gather reads at a time. A list must be
// followed by zero nodes up to a multiple of it.
const Block = 16

// Source is a list of nodes, nodes[Start:End], and the diagonals of a cell.
type Source struct {
	Start, End int32
	Cell       uint64
}

// Gather writes to out each source's nodes that have its cell free, with the cell
// taken, and then Block zero nodes. It returns how many it kept. No source may be
// empty, and out must have room for all of them and the zeros.
func (s *Steps) Gather(out, nodes []uint64, sources []Source) int {
	return s.gather(&out[0], &nodes[0], sources)
}
