// Package boards makes random partial boards for tests and benchmarks.
package boards

import (
	"math/rand/v2"

	"github.com/nqueens/nqueens/board"
)

// Blocked blocks each cell independently, so that a row keeps so many open cells on average.
func Blocked(random *rand.Rand, n int, openPerRow float64) (cells []board.Cell) {
	for row := range n {
		for col := range n {
			if random.Float64()*float64(n) >= openPerRow {
				cells = append(cells, board.Cell{Row: row, Col: col})
			}
		}
	}
	return cells
}
