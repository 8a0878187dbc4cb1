package gpu

import (
	"context"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Count is the weighted solutions of a whole board's tile.
func (k *Kernel) Count(ctx context.Context, t tile.Tile) (tile.Uint128, error) {
	t, possible := t.WithoutCrowded()
	if !possible {
		return tile.Uint128{}, nil
	}
	if grid.FewestRows(t) < grid.TailRows { // only on small boards
		return plain.Count(t, ctx.Done()), ctx.Err()
	}
	return k.Sum(ctx, k.describe(t))
}

func (k *Kernel) describe(t tile.Tile) *Work {
	t = k.colours.Prepare(t, 1)
	work, product := &Work{RowMeetings: meetUnits(t)}, Product{}
	for shade := range k.colours {
		b, c := t.Board, &k.colours[shade]
		route := NewRoute(&c.Route, c.GridRows, func(bit int) Row { return cardRow(b, b.Lines[1-shade][bit], tile.Odd) })
		for _, rows := range c.SeedRows {
			start := Start{Route: route}
			for _, line := range b.List(shade, rows) {
				start.SeedRows = append(start.SeedRows, cardRow(b, line, tile.Even))
			}
			work.Starts[shade] = append(work.Starts[shade], start)
		}
		seeds := tile.Set(tile.Squeeze(b.Mask(tile.Even, t.Own(shade).EvenCols) << 1))
		product.Columns[shade] = &Columns{newLattice(&k.lattice, []tile.Set{seeds}), copyLattice(&c.Lattice, c.GridRows[0].Size())}
	}
	for goal, oddCols := range t.OddCols {
		product.Meetings = append(product.Meetings, Meeting{[2]uint32{uint32(goal), uint32(goal)}, uint32(t.Rule.ColWeight(t.EvenCols, oddCols))})
	}
	work.Products = []Product{product}
	return work
}

// meetUnits gives a warp 8 by 4 units, since black's entries run along one side and white's along the other.
func meetUnits(t tile.Tile) []Meeting {
	const oddAtOnce = 8
	evens, odds := len(t.EvenRows), len(t.OddRows)
	meetings := make([]Meeting, 0, t.Units())
	for first := 0; first < odds; first += oddAtOnce {
		for even, evenRows := range t.EvenRows {
			for odd := first; odd < min(first+oddAtOnce, odds); odd++ {
				weight := t.Rule.UnitWeight(t.EvenCols, evenRows, t.OddRows[odd])
				meetings = append(meetings, Meeting{[2]uint32{uint32(even*odds + odd), uint32(odd*evens + even)}, uint32(weight)})
			}
		}
	}
	return meetings
}

// cardRow is a row's cells in the columns of one parity. Only the diagonals of their colour are numbered.
func cardRow(b *tile.Board, line, columns int) Row {
	return Row{Rising: uint8((line + columns) / 2), Falling: uint8((b.N - 1 - line + columns) / 2), Closed: ^tile.Squeeze(b.Open[line] << (1 - columns))}
}
