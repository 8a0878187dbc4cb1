package prefix

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
)

// The breadth of the subtrees that are sampled. The count gains from many small
// ones; the time needs them large enough to hold nearly all of the tree's nodes.
const (
	countedBreadth = 1 << 24
	timedBreadth   = 1 << 34
)

// SampleCount searches one random subtree, and returns an unbiased estimate of the
// split's whole count. It means nothing if ctx has ended.
func (s *Split) SampleCount(ctx context.Context, _ *method.Thread, random *rand.Rand) float64 {
	return s.weigh(ctx, s.randomSubtree(random, countedBreadth))
}

// weigh is the number of solutions that a subtree stands for.
func (s *Split) weigh(ctx context.Context, tree subtree) float64 {
	solutions, _ := s.search(ctx, tree).Float64()
	if s.mirrored && 2*tree.firstCol != s.n-1 {
		solutions *= 2
	}
	return tree.standsFor * solutions
}

// SampleSeconds times one random subtree, and returns an estimate of the whole
// split's CPU time.
func (s *Split) SampleSeconds(ctx context.Context, _ *method.Thread, random *rand.Rand) (float64, error) {
	tree := s.randomSubtree(random, timedBreadth)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	s.search(ctx, tree)
	return tree.standsFor * (cputime.Thread() - start).Seconds(), nil
}

type subtree struct {
	taken     lines
	firstCol  int
	standsFor float64 // the inverse of its chance, or 0 if there was none to choose
}

// randomSubtree places random queens until what is left is no broader than asked.
// This is Knuth's estimator of a search tree.
func (s *Split) randomSubtree(random *rand.Rand, breadth float64) subtree {
	first := s.choices[0]
	if len(first) == 0 {
		return subtree{}
	}
	tree := subtree{firstCol: first[random.IntN(len(first))], standsFor: float64(len(first))}
	tree.taken = s.orbit[s.order[0]][tree.firstCol]
	for _, row := range s.order {
		if tree.taken.rows>>row&1 == 1 {
			continue
		}
		if s.breadth(tree.taken) <= breadth {
			break
		}
		free := s.free(row, tree.taken)
		tree.standsFor *= float64(bits.OnesCount32(free))
		for range random.IntN(bits.OnesCount32(free)) {
			free &= free - 1
		}
		tree.taken = tree.taken.with(s.orbit[row][bits.TrailingZeros32(free)])
	}
	return tree
}

// breadth is about the number of ways to go on, if the queens to come did not attack each other.
func (g *grid) breadth(taken lines) float64 {
	ways := 1.0
	for row := range g.n {
		if taken.rows>>row&1 == 0 {
			ways *= float64(bits.OnesCount32(g.free(row, taken)))
		}
	}
	if g.turn != NoTurn { // one choice fills the 4/turn rows of an orbit
		return math.Pow(ways, float64(g.turn)/4)
	}
	return ways
}

func (s *Split) search(ctx context.Context, tree subtree) *big.Int {
	w := walk{grid: &s.grid, stop: ctx.Done()}
	if tree.standsFor > 0 {
		depth := 0
		for depth < s.n && tree.taken.rows>>s.order[depth]&1 == 1 {
			depth++
		}
		w.from(depth, tree.taken)
	}
	return w.found()
}
