package tight

import (
	"context"
	"math/big"
	"math/rand/v2"
	"runtime"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
)

// Probe takes one path down, and gives Knuth's unbiased estimate of the number of nodes.
// At each depth, pick says which of so many children it takes.
func (s *Search) Probe(pick func(depth, choices int) int) *big.Int {
	if s.dead {
		return big.NewInt(1)
	}
	return s.probeFrom(s.start, pick)
}

func (s *Search) probeFrom(at node, pick func(depth, choices int) int) *big.Int {
	nodes, width := big.NewInt(1), big.NewInt(1)
	for depth := 0; !at.solved(); depth++ {
		l, choices := s.branch(&at)
		if choices == 0 {
			break
		}
		nodes.Add(nodes, width.Mul(width, big.NewInt(int64(choices))))
		s.place(&at, l, nth(at.freeIn(l), pick(depth, choices)))
	}
	return nodes
}

// SampleCount estimates the whole count from one random subtree.
func (s *Split) SampleCount(ctx context.Context, _ *method.Thread, random *rand.Rand) float64 {
	count, _ := s.sample(ctx, random)
	return count
}

// SampleSeconds estimates the whole CPU time likewise.
func (s *Split) SampleSeconds(ctx context.Context, _ *method.Thread, random *rand.Rand) (float64, error) {
	_, seconds := s.sample(ctx, random)
	return seconds, nil
}

func (s *Search) sample(ctx context.Context, random *rand.Rand) (count, seconds float64) {
	if s.dead {
		return 0, 0
	}
	at, standsFor := s.start, 1.0
	for s.seemsLarge(at, random) {
		l, choices := s.branch(&at)
		standsFor *= float64(choices)
		s.place(&at, l, nth(at.freeIn(l), random.IntN(choices)))
	}
	w := &walk{grid: s.grid, stop: ctx.Done()}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	solutions := w.count(&at)
	return standsFor * float64(solutions), standsFor * (cputime.Thread() - start).Seconds()
}

// seemsLarge keeps a sample to some tens of milliseconds, which still dwarfs the cost of starting it.
func (s *Search) seemsLarge(at node, random *rand.Rand) bool {
	const probes, largeBits = 8, 20
	for range probes {
		if s.probeFrom(at, func(_, choices int) int { return random.IntN(choices) }).BitLen() > largeBits {
			return true
		}
	}
	return false
}
