// Package prefix is the classic bitmask search, cut up by the first queens
// placed. It also finds solutions with a turn symmetry, an orbit at a time.
//
// It exists to check the parity method and must share no code with it.
package prefix

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"

	"github.com/nqueens/nqueens/search/internal/method"
)

// Several prefixes to a chunk even out the empty ones, whose queens attack each other.
const prefixesPerChunk = 16

// Split cuts one search into chunks. A prefix picks an open cell in each of the
// first rows, and is numbered in mixed radix; chunk c holds the prefixes whose
// number is c modulo the number of chunks.
type Split struct {
	method.Unchecked
	grid
	choices  [][]int // the columns that each row of a prefix may pick
	mirrored bool    // the first row keeps to its left half
	prefixes int64
	chunks   int64
}

// NewSplit cuts the search of a board into at most the wanted number of chunks.
// open[r] is the set of columns where row r may hold a queen. A second pass starts
// below the middle of the board, so that its subtrees are different ones.
func NewSplit(open []uint32, turn Turn, secondPass bool, wanted int64) *Split {
	firstRow := 0
	if secondPass {
		firstRow = (len(open) + 1) / 2
	}
	s := &Split{grid: newGrid(open, turn, firstRow), mirrored: true, prefixes: 1}
	for _, cells := range open {
		s.mirrored = s.mirrored && bits.OnesCount32(cells) == s.n
	}
	for depth := 0; depth < s.n && s.prefixes > 0 && s.prefixes < prefixesPerChunk*wanted; depth++ {
		var cols []int
		for col := range s.n {
			if s.open[s.order[depth]]>>col&1 == 1 && (depth > 0 || !s.mirrored || 2*col < s.n) {
				cols = append(cols, col)
			}
		}
		s.choices = append(s.choices, cols)
		s.prefixes *= int64(len(cols))
	}
	s.chunks = max(1, min(wanted, s.prefixes))
	return s
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Needs names the two searches, which take next to no memory.
func (*Split) Needs() method.Needs { return method.Needs{PlainSlowdown: 5, Megabytes: 8} }

// Describe names a chunk's prefixes.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("prefixes %d modulo %d of the %d on rows %v", chunk, s.chunks, s.prefixes, s.order[:len(s.choices)])
}

// Count is the number of solutions that a chunk stands for.
func (s *Split) Count(ctx context.Context, on *method.Thread, chunk int64) (*big.Int, error) {
	if on.Plainly {
		return s.sum(ctx, chunk, s.countPlainly)
	}
	return s.sum(ctx, chunk, s.CountPrefix)
}

// countPlainly is CountPrefix by other, slower code.
func (s *Split) countPlainly(ctx context.Context, number int64) *big.Int {
	return s.under(number, func(cols []int, _ lines) *big.Int {
		w := plainWalk{grid: &s.grid, stop: ctx.Done()}
		for depth, col := range cols {
			w.mark(s.order[depth], col, true)
		}
		w.from(s.n)
		return new(big.Int).SetUint64(w.solutions)
	})
}

func (s *Split) sum(ctx context.Context, chunk int64, countPrefix func(context.Context, int64) *big.Int) (*big.Int, error) {
	total := new(big.Int)
	for number := chunk; number < s.prefixes; number += s.chunks {
		solutions := countPrefix(ctx, number)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		total.Add(total, solutions)
	}
	return total, nil
}

// CountPrefix is the number of solutions that one prefix stands for. It means
// nothing if ctx has ended.
func (s *Split) CountPrefix(ctx context.Context, number int64) *big.Int {
	return s.under(number, func(cols []int, taken lines) *big.Int {
		w := walk{grid: &s.grid, stop: ctx.Done()}
		w.from(len(cols), taken)
		return w.found()
	})
}

// under searches below a prefix whose queens fit, and weighs what it finds.
func (s *Split) under(number int64, search func(cols []int, taken lines) *big.Int) *big.Int {
	cols := s.decode(number)
	taken, ok := s.place(cols)
	if !ok {
		return new(big.Int)
	}
	solutions := search(cols, taken)
	if s.mirrored && 2*cols[0] != s.n-1 {
		solutions.Lsh(solutions, 1)
	}
	return solutions
}

func (s *Split) decode(number int64) []int {
	cols := make([]int, len(s.choices))
	for depth := len(cols) - 1; depth >= 0; depth-- {
		radix := int64(len(s.choices[depth]))
		cols[depth] = s.choices[depth][number%radix]
		number /= radix
	}
	return cols
}
