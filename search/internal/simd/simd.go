// Package simd holds the vector steps of the parity kernel. They know nothing of
// boards: a node is a word with a bit set for each free diagonal, and a cell is
// free in a node when both of its diagonals are.
//
// Nothing here may be called unless Name reports a kernel.
package simd

//go:generate go run -C _asm . -out ../steps_amd64.s -pkg simd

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
func Gather(out, nodes []uint64, sources []Source) int {
	return gather(&out[0], &nodes[0], sources)
}
