package main

import (
	"fmt"
	"math/big"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/spelling"
	"github.com/nqueens/nqueens/search"
)

// The triangle of solutions by the column of the first row's queen.
const triangleNumber, triangleName = "A059963", "first-column"

func namesTriangle(text string) bool {
	return spelling.SameSequence(text, triangleNumber) || spelling.Same(text, triangleName)
}

// countTriangleRow counts the left half of a row, whose mirror image is the right half.
// It gives no row that does not add up to the published number of solutions.
func (s *sequence) countTriangleRow(n int) ([]report.Run, error) {
	row, sum := make([]report.Run, n), new(big.Int)
	for col := range (n + 1) / 2 {
		term, err := s.countTerm(search.Problem{N: n, Queens: []board.Cell{{Row: 0, Col: col}}})
		if err != nil {
			return nil, err
		}
		row[col], row[n-1-col] = term, term
	}
	for _, term := range row {
		count, done := new(big.Int).SetString(term.Count, 10)
		if !done {
			return nil, fmt.Errorf("run %d has no total; see nqueens status %[1]d", term.ID)
		}
		sum.Add(sum, count)
	}
	if published, known := search.Published(search.Problem{N: n}); known && sum.Cmp(published) != 0 {
		return nil, fmt.Errorf("row %d sums to %s, but the published number of solutions is %s; check its runs with nqueens verify", n, sum, published)
	}
	return row, nil
}
