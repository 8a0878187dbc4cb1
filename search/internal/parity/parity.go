// Package parity counts the queens on black and on white squares apart, and multiplies.
package parity

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
)

// Split cuts the sum over units into chunks.
type Split struct {
	open   []uint32
	flip   bool
	chunks int64
}

// NewSplit cuts a board's count into at most the wanted number of chunks.
func NewSplit(open []uint32, secondPass bool, wanted int64) *Split {
	return &Split{open, secondPass, min(wanted, 1<<len(open))}
}

// Chunks is the number of chunks.
func (s *Split) Chunks() int64 { return s.chunks }

// Describe names a chunk's units.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("black row sets %d modulo %d", chunk, s.chunks)
}

// VectorKernel names the vector kernel that this processor runs, if any.
func VectorKernel() string { return "" }

// Solver counts chunks.
type Solver struct{}

// NewSolver makes a solver.
func NewSolver(bool) *Solver { return &Solver{} }

// Count is the number of solutions that a chunk stands for.
func (*Solver) Count(ctx context.Context, s *Split, chunk int64) (*big.Int, error) {
	n, total := len(s.open), new(big.Int)
	all := uint32(1)<<n - 1
	var place func(colour int, rows, cols uint32, rising, falling uint64, leaf func(uint32))
	place = func(colour int, rows, cols uint32, rising, falling uint64, leaf func(uint32)) {
		if rows == 0 {
			leaf(cols)
			return
		}
		if bits.OnesCount32(rows) > 5 && ctx.Err() != nil {
			return
		}
		r := bits.TrailingZeros32(rows)
		for f := s.open[r] & (0x55555555 << ((r + colour) & 1)) &^ (cols | uint32(rising>>r) | uint32(falling>>(n-1-r))); f != 0; f &= f - 1 {
			q := f & -f
			place(colour, rows&(rows-1), cols|q, rising|uint64(q)<<r, falling|uint64(q)<<(n-1-r), leaf)
		}
	}
	for at := chunk; at < 1<<n && ctx.Err() == nil; at += s.chunks {
		rows := uint32(at)
		if s.flip {
			rows ^= rows >> 1
		}
		if bits.OnesCount32(rows&0x55555555) != bits.OnesCount32(rows&0xAAAAAAAA)+n%2 {
			continue
		}
		table, sum := map[uint32]int64{}, int64(0)
		place(0, rows, 0, 0, 0, func(cols uint32) { table[cols]++ })
		place(1, all^rows, 0, 0, 0, func(cols uint32) { sum += table[all^cols] })
		total.Add(total, big.NewInt(sum))
	}
	return total, ctx.Err()
}
