package parity

import "slices"

// foldedRule is for half-turn solutions, whose count is the same with rows and columns
// swapped. A state that is kept stands for the swapped one too, unless they tie.
//
// For odd n, a state is kept unless Re comes before Ce. For even n, swapping the colours keeps
// the count as well, so black has the larger sets, and Ro is its own key. The state is kept
// unless Co's key comes before Ro. In the first pass that leaves the costlier colour
// the lowest sets of columns, which have the fewest subsets between them.
type foldedRule struct {
	order
	board *board
}

func (r foldedRule) candidates(all choices) choices { return all }

func (r foldedRule) narrow(from choices, evenCols set) choices {
	from.evenRows = r.from(from.evenRows, evenCols)
	return from
}

func (r foldedRule) unitWeight(evenCols, evenRows, _ set) uint64 {
	if r.board.n%2 == 0 {
		return 2
	}
	return twiceUnless(evenCols == evenRows)
}

// colWeight leaves the rest to weighCols, since for even n it depends on the rows.
func (foldedRule) colWeight(_, _ set) uint64 { return 1 }

// key is an even board's set or, if its complement is as large, the greater of the two.
func (r foldedRule) key(s set) set {
	if other := r.board.complement(odd, s); other.size() == s.size() {
		return max(s, other)
	}
	return s
}

// weighCols gives each Co its weight with the given rows, which is 0 if the state is not kept.
func (r foldedRule) weighCols(oddRows set, keys []set, weights []uint32) {
	for co, key := range keys {
		switch {
		case r.board.n%2 == 1 || key == oddRows:
			weights[co] = 1
		case r.before(oddRows, key):
			weights[co] = 2
		default:
			weights[co] = 0
		}
	}
}

func (r foldedRule) keys(sets []set) []set {
	keys := make([]set, len(sets))
	for i, s := range sets {
		keys[i] = r.key(s)
	}
	return keys
}

// first is the set that comes before all the others.
func (r foldedRule) first(sets []set) set {
	if r.descending {
		return slices.Max(sets)
	}
	return slices.Min(sets)
}
