package tight

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// largestInOrder is the largest board whose solutions are listed in lexicographic order.
// On a larger one, the first in that order can be far harder to find than just any.
const largestInOrder = 20

// lister walks a tree for its solutions.
type lister struct {
	walk
	yield  func(columns []int) bool
	random *rand.Rand // nil to take cells in ascending order
	// patience is how many more nodes may pass without a solution. After the first it is boundless.
	patience int64
}

// List gives each solution to yield, as the column of each row's queen, until yield returns false or stop is closed.
func (s *Search) List(stop <-chan struct{}, yield func(columns []int) bool) {
	if s.dead {
		return
	}
	l := &lister{walk: walk{grid: s.grid, stop: stop}, yield: yield}
	l.stack[0] = s.start
	l.reach.measure(&s.start)
	// An early choice can lead into a vast subtree with no solution, even where solutions
	// abound. So a large board first gets some short tries, each in another order.
	const tries, nodesInATry = 40, 2000
	for try := uint64(0); try < tries && s.n > largestInOrder; try++ {
		l.random, l.patience = rand.New(rand.NewPCG(try, 0)), nodesInATry
		if l.from(0); l.patience >= 0 {
			return
		}
	}
	l.patience = math.MaxInt64
	l.from(0)
}

func (l *lister) from(depth int) (goOn bool) {
	s, child := &l.stack[depth], &l.stack[depth+1]
	if s.solved() {
		l.patience = math.MaxInt64
		return l.yield(s.columns(l.n))
	}
	if l.patience--; l.patience < 0 || stopped(l.stop) {
		return false
	}
	branch := line{rows, bits.TrailingZeros64(s.empty[rows])}
	if l.n > largestInOrder {
		branch = l.choose(s)
	}
	for free := s.freeIn(branch); free != 0; {
		along := bits.TrailingZeros64(free)
		if l.random != nil {
			along = nth(free, l.random.IntN(bits.OnesCount64(free)))
		}
		free &^= 1 << along
		*child = *s
		if row, col := branch.cell(along); l.settle(child, row, col) && !l.from(depth+1) {
			return false
		}
	}
	return true
}

func (s *node) columns(n int) []int {
	columns := make([]int, n)
	for row := range columns {
		columns[row] = int(s.queens[row])
	}
	return columns
}
