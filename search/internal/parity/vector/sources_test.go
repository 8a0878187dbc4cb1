package vector

import (
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

func TestDroppableColumnsLeadIntoThePart(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 22))
	for range 100000 {
		width := 1 + random.IntN(grid.MaxLines)
		draw := func() tile.Set { return tile.Set(random.Uint32N(1 << width)) }
		a, b, cols := draw(), draw(), draw()
		l := level{lowest: min(a, b, cols), highest: max(a, b)}
		var want tile.Set
		for rest := cols; rest != 0; rest &= rest - 1 {
			if fewer := cols ^ rest&-rest; l.lowest <= fewer && fewer <= l.highest {
				want |= rest & -rest
			}
		}
		if got := l.droppable(cols); got != want {
			t.Fatalf("%b with a part from %b to %b: %b, want %b", cols, l.lowest, l.highest, got, want)
		}
	}
}
