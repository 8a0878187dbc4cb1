// Package pairing counts quarter-turn solutions of an empty board.
//
// Such a solution pairs off the lines' distances from the centre, with all the sums and
// differences of its pairs distinct. Distances are numbered from the centre outwards, from 0.
// The pairs with the least larger members are the inner ones, and the others are outer.
package pairing

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
	"github.com/nqueens/nqueens/search/internal/subsets"
)

// MaxN is the largest board whose sums fit a word.
const MaxN = 69

// Split cuts a count into chunks by the core, which is the set of the inner pairs' distances.
// Cores are numbered in ascending order, and chunk c holds those whose number is c modulo
// the number of chunks.
type Split struct {
	method.Unchecked
	pairs, innerPairs int
	leastSum          int // of the distances 0 and 0
	cores, chunks     int64
}

// NewSplit cuts the count for n, from 4 to MaxN, into at most the wanted number of chunks.
// A second pass has one inner pair more or less, so that its cores are different ones.
func NewSplit(n int, secondPass bool, wanted int64) *Split {
	s := &Split{pairs: n / 4, innerPairs: n / 8, leastSum: 1 + n%2}
	if secondPass {
		s.innerPairs += 2*(s.pairs%2) - 1
	}
	if n%4 < 2 {
		s.cores = subsets.Count(s.pairs+s.innerPairs, 2*s.innerPairs)
	}
	s.chunks = max(1, min(wanted, s.cores))
	return s
}

// Chunks is the number of chunks, at least 1.
func (s *Split) Chunks() int64 { return s.chunks }

// Needs names the two searches. Their memory about doubles with each pair, and so does the plain one's lag,
// which is fitted against AVX-512 from n=44 to 68.
func (s *Split) Needs() method.Needs {
	return method.Needs{PlainSlowdown: max(1, 11*math.Pow(2.4, float64(s.pairs-11))), Megabytes: max(12, int64(200)>>(MaxN/4-s.pairs))}
}

// Describe names a chunk's cores.
func (s *Split) Describe(chunk int64) string {
	return fmt.Sprintf("cores %d modulo %d of the %d with %d pairs", chunk, s.chunks, s.cores, s.innerPairs)
}

// core lies below the outer pairs' larger members, so it never has the greatest distances.
func (s *Split) core(number int64) uint64 {
	return subsets.At(s.pairs+s.innerPairs, 2*s.innerPairs, number)
}

// outer is the distances outside a core, and which of them are too small to lead a pair.
func (s *Split) outer(core uint64) (all, low uint64) {
	all = (1<<(2*s.pairs) - 1) &^ core
	return all, all & (1<<bits.Len64(core) - 1)
}

// A Counter counts the pairings that have one core.
type Counter interface {
	pairings(s *Split, core uint64, stop <-chan struct{}) uint64
}

func poolOf(newMatcher func() *matcher) *sync.Pool {
	return &sync.Pool{New: func() any { return newLists(newMatcher()) }}
}

// These keep the lists' memory between chunks.
var (
	idleWordLists   = poolOf(wordMatcher)
	idleVectorLists = map[*vector.Instructions]*sync.Pool{
		vector.AVX512: poolOf(avx512Matcher), vector.AVX2: poolOf(avx2Matcher), vector.NEON: idleWordLists,
	}
)

func counterFor(on *method.Thread) (with Counter, release func()) {
	if on.Plainly {
		return new(Plain), func() {}
	}
	idle := idleWordLists
	if on.Vectors != nil {
		idle = idleVectorLists[on.Vectors.Instructions]
	}
	lists := idle.Get().(*Lists)
	return lists, func() { idle.Put(lists) }
}

// Count is the number of solutions that a chunk stands for.
func (s *Split) Count(ctx context.Context, on *method.Thread, chunk int64) (*big.Int, error) {
	with, release := counterFor(on)
	defer release()
	total := new(big.Int)
	for number := chunk; number < s.cores && ctx.Err() == nil; number += s.chunks {
		total.Add(total, new(big.Int).SetUint64(with.pairings(s, s.core(number), ctx.Done())))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Each pair's four queens can be mirrored without changing the lines that they take.
	return total.Lsh(total, uint(s.pairs)), nil
}

// SampleCount estimates the whole count from one random core.
func (s *Split) SampleCount(ctx context.Context, on *method.Thread, random *rand.Rand) float64 {
	count, _ := s.sample(ctx, on, random)
	return count
}

// SampleSeconds estimates the whole CPU time likewise.
func (s *Split) SampleSeconds(ctx context.Context, on *method.Thread, random *rand.Rand) (float64, error) {
	_, seconds := s.sample(ctx, on, random)
	return seconds, nil
}

func (s *Split) sample(ctx context.Context, on *method.Thread, random *rand.Rand) (count, seconds float64) {
	if s.cores == 0 {
		return 0, 0
	}
	with, release := counterFor(on)
	defer release()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	pairings := with.pairings(s, s.core(random.Int64N(s.cores)), ctx.Done())
	return float64(s.cores<<s.pairs) * float64(pairings), float64(s.cores) * (cputime.Thread() - start).Seconds()
}
