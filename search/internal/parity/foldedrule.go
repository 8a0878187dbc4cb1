package parity

import "sort"

// foldedRule is for half-turn solutions, whose count is the same with rows and columns
// swapped. A state is kept unless the key of its rows comes before that of its columns, and
// stands for the swapped state too unless they tie.
//
// For odd n the keys are Re and Ce. For even n, swapping the colours keeps the count as well.
// So Co must hold the innermost line, and the rows' key is Ro or its complement, whichever does.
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

// colWeight leaves the rest to foldedWeight, since for even n it depends on the rows.
func (foldedRule) colWeight(_, _ set) uint64 { return 1 }

func (r foldedRule) rowKey(oddRows set) set { return max(oddRows, r.board.complement(odd, oddRows)) }

// weighCols says which of some ascending Co count twice with the given rows, and which once. The others are not kept.
func (r foldedRule) weighCols(oddRows set, oddCols []set) (twice, once span) {
	all := int32(len(oddCols))
	if r.board.n%2 == 1 {
		return span{}, span{0, all}
	}
	key := r.rowKey(oddRows)
	once.start = int32(sort.Search(len(oddCols), func(i int) bool { return oddCols[i] >= key }))
	if once.end = once.start; once.end < all && oddCols[once.end] == key {
		once.end++
	}
	if r.descending {
		return span{once.end, all}, once
	}
	return span{0, once.start}, once
}

// keptCols is the Co of an even board that are kept with any of the row sets, in ascending order.
func (r foldedRule) keptCols(oddRows []set) (kept []set) {
	lines := len(r.board.lines[odd])
	last := r.rowKey(oddRows[0])
	for _, rows := range oddRows {
		if r.before(last, r.rowKey(rows)) {
			last = r.rowKey(rows)
		}
	}
	for outer := range setsOfSize(lines-1, oddRows[0].size()-1, 0) {
		if cols := outer | 1<<(lines-1); !r.before(last, cols) {
			kept = append(kept, cols)
		}
	}
	return kept
}
