// Package method is the seam between a plan and the ways to count. A new way is a package
// with a Split, and a row in search's table of methods.
package method

import (
	"context"
	"math/big"
	"math/rand/v2"
)

// Split is one part of a plan, cut into a chunk for each task. It is safe for concurrent use.
type Split interface {
	// Chunks is at least 1.
	Chunks() int64
	// Describe says in a line, for people, what work a chunk is.
	Describe(chunk int64) string
	Needs() Needs

	// Count is the number of solutions that a chunk stands for. It gives up soon after ctx ends.
	Count(ctx context.Context, on *Thread, chunk int64) (*big.Int, error)

	// Check runs known answers through the code that Count will use. It is called before
	// every chunk, and so should remember what has passed.
	Check(ctx context.Context, on *Thread) error
	// CheckWeights confirms that the pieces which symmetry keeps stand for all the pieces.
	CheckWeights(ctx context.Context) error

	// SampleCount and SampleSeconds solve one random piece, and give an unbiased estimate for all
	// the chunks together. The seconds are a card's if Count would use one. Neither means anything if ctx has ended.
	SampleCount(ctx context.Context, on *Thread, random *rand.Rand) float64
	SampleSeconds(ctx context.Context, on *Thread, random *rand.Rand) (float64, error)
}

// Needs names a split's kernels and its memory.
type Needs struct {
	// PlainSlowdown is 0 if the split has vector kernels. Otherwise it has a fast search and a
	// plain one, which takes about so many times as long.
	PlainSlowdown float64
	// Cards means that it counts on the thread's cards, if there are any.
	Cards bool
	// Megabytes is the most that a thread uses on the processor.
	Megabytes int64
}

// Unchecked is for a Split that has no weights to speak of, and runs the same code on small boards as on large.
type Unchecked struct{}

// Check has nothing to add to the small boards that every solver counts first.
func (Unchecked) Check(context.Context, *Thread) error { return nil }

// CheckWeights has nothing to check.
func (Unchecked) CheckWeights(context.Context) error { return nil }
