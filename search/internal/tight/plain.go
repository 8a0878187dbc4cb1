package tight

import "math/bits"

// plainWalk is the rule as it is stated. A lone machine checks the fast walk with it.
type plainWalk struct {
	*grid
	stop <-chan struct{}
}

// count means nothing once the walk is stopped. Counting past 64 bits one by one would take centuries.
func (w plainWalk) count(s *node) (solutions uint64) {
	if s.solved() {
		return 1
	}
	l, choices := s.tightest()
	if choices > 1 && stopped(w.stop) {
		return 0
	}
	for free := s.freeIn(l); free != 0; free &= free - 1 {
		child := *s
		w.place(&child, l, bits.TrailingZeros64(free))
		solutions += w.count(&child)
	}
	return solutions
}

func stopped(stop <-chan struct{}) bool {
	select {
	case <-stop:
		return true
	default:
		return false
	}
}
