package tile

import "slices"

// FoldedRule is for half-turn solutions, whose count is the same with rows and columns
// swapped. A state that is kept stands for the swapped one too, unless they tie.
//
// For odd n, a state is kept unless Re comes before Ce. For even n, swapping the colours keeps
// the count as well, so black has the larger sets, and Ro is its own key. The state is kept
// unless Co's key comes before Ro. In the first pass that leaves the costlier colour
// the lowest sets of columns, which have the fewest subsets between them.
type FoldedRule struct {
	order
	board *Board
}

func (r FoldedRule) candidates(all choices) choices { return all }

func (r FoldedRule) narrow(from choices, evenCols Set) choices {
	from.evenRows = r.from(from.evenRows, evenCols)
	return from
}

func (r FoldedRule) UnitWeight(evenCols, evenRows, _ Set) uint64 {
	if r.board.N%2 == 0 {
		return 2
	}
	return TwiceUnless(evenCols == evenRows)
}

// ColWeight leaves the rest to WeighCols, since for even n it depends on the rows.
func (FoldedRule) ColWeight(_, _ Set) uint64 { return 1 }

// key is an even board's set or, if its complement is as large, the greater of the two.
func (r FoldedRule) key(s Set) Set {
	if other := r.board.Complement(Odd, s); other.Size() == s.Size() {
		return max(s, other)
	}
	return s
}

// WeighCols gives each Co its weight with the given rows, which is 0 if the state is not kept.
func (r FoldedRule) WeighCols(oddRows Set, keys []Set, weights []uint32) {
	for co, key := range keys {
		switch {
		case r.board.N%2 == 1 || key == oddRows:
			weights[co] = 1
		case r.before(oddRows, key):
			weights[co] = 2
		default:
			weights[co] = 0
		}
	}
}

func (r FoldedRule) Keys(sets []Set) []Set {
	keys := make([]Set, len(sets))
	for i, s := range sets {
		keys[i] = r.key(s)
	}
	return keys
}

// first is the set that comes before all the others.
func (r FoldedRule) first(sets []Set) Set {
	if r.descending {
		return slices.Max(sets)
	}
	return slices.Min(sets)
}
