package tight

import (
	"context"
	"math/big"
	"math/rand/v2"
	"runtime"

	"github.com/nqueens/nqueens/internal/cputime"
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

// Sample searches one random subtree. It returns unbiased estimates of the whole
// search's count and CPU time, which mean nothing if ctx has ended.
func (s *Search) Sample(ctx context.Context, random *rand.Rand) (count, seconds float64) {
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
