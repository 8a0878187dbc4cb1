package search

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/nqueens/nqueens/board"
)

// Solutions yields the solutions that a problem counts, each as a new slice with the column of
// each row's queen. Of each class of Distinct solutions it gives the lexicographically first.
//
// The order is lexicographic up to n=20 and for Distinct, and otherwise whatever finds solutions soonest.
// The sequence stops early if ctx ends, so look at ctx before taking it as complete.
func Solutions(ctx context.Context, problem Problem) (iter.Seq[[]int], error) {
	problem, err := problem.Normalize()
	if err != nil {
		return nil, err
	}
	if problem.N > MaxTightN {
		return nil, fmt.Errorf("solutions are listed for n up to %d, not %d", MaxTightN, problem.N)
	}
	all := func(yield func([]int) bool) { problem.tightSearch(problem.Kind, false).List(ctx.Done(), yield) }
	if problem.Kind == Distinct { // in any other order, the first of a class may be long in coming
		all = board.Solutions(problem.N)
	}
	return func(yield func([]int) bool) {
		for columns := range all {
			unwanted := problem.Kind == Distinct && !firstOfItsClass(columns) ||
				problem.Kind == NonSquareRoot && board.FromPermutation(columns).IsSquareRoot()
			if ctx.Err() != nil || !unwanted && !yield(columns) {
				return
			}
		}
	}, nil
}

// firstOfItsClass reports whether no turn or reflection of a solution comes before it.
func firstOfItsClass(columns []int) bool {
	const turns = 4
	image := columns
	for range turns {
		transposed := make([]int, len(image))
		for row, col := range image {
			transposed[col] = row
		}
		// Transposing and then reversing the rows is a quarter turn.
		image = slices.Clone(transposed)
		slices.Reverse(image)
		if slices.Compare(transposed, columns) < 0 || slices.Compare(image, columns) < 0 {
			return false
		}
	}
	return true
}
