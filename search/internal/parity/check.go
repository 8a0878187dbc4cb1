package parity

import (
	"context"

	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// ErrSelfCheck means that the build or the processor gave a wrong answer to a known question.
var ErrSelfCheck = tile.ErrSelfCheck

// Check has each card, or each engine of a vector kernel, count a known tile of the board's size.
// The plain kernel made those counts, and runs the same code on every board.
func (s Split) Check(ctx context.Context, on *method.Thread) error {
	switch {
	case s.usesCards(on):
		return on.Cards.Check(ctx, s.Board.Known())
	case on.Vectors != nil:
		return on.Vectors.Check(ctx, s.Board.Known())
	}
	return nil
}
