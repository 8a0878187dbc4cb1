package gpu

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Kernel counts tiles on a GPU. It shares the routes and lattices of the vector kernels, but none of their search.
type Kernel struct {
	card        *Card
	spent       time.Duration // of the card's time
	levelNodes  uint64        // see Work.LevelNodes
	colours     grid.Colours
	seedColumns grid.Lattice
}

// Count is the weighted solutions of a whole board's tile.
func (k *Kernel) Count(ctx context.Context, t tile.Tile) (tile.Uint128, error) {
	t, possible := t.WithoutCrowded()
	if !possible {
		return tile.Uint128{}, nil
	}
	if grid.FewestRows(t) < grid.TailRows { // only on small boards
		return plain.Count(t, ctx.Done()), ctx.Err()
	}
	count, spent, err := k.card.Count(ctx, k.describe(t))
	k.spent += spent
	return tile.Product(count.High, 1<<32).Plus(tile.Uint128{Low: count.Low}), err
}

func (k *Kernel) describe(t tile.Tile) *Work {
	t = k.colours.Prepare(t, 1)
	described := &Work{UnitWeights: make([]uint8, 0, t.Units()), LevelNodes: k.levelNodes}
	for shade := range k.colours {
		described.Colours[shade] = k.describeColour(t, shade)
	}
	for _, oddRows := range t.OddRows {
		for _, evenRows := range t.EvenRows {
			described.UnitWeights = append(described.UnitWeights, uint8(t.Rule.UnitWeight(t.EvenCols, evenRows, oddRows)))
		}
	}
	for _, oddCols := range t.OddCols {
		described.GoalWeights = append(described.GoalWeights, uint8(t.Rule.ColWeight(t.EvenCols, oddCols)))
	}
	return described
}

func (k *Kernel) describeColour(t tile.Tile, shade int) Colour {
	b, c := t.Board, &k.colours[shade]
	seedColumns := tile.Set(tile.Squeeze(b.Mask(tile.Even, t.Own(shade).EvenCols) << 1))
	k.seedColumns.Build((b.N+1)/2, 1, func(int) tile.Set { return seedColumns })
	described := Colour{SeedColumns: describeLattice(&k.seedColumns, seedColumns.Size()), GridColumns: describeLattice(&c.Lattice, c.GridRows[0].Size())}
	for _, rows := range c.SeedRows {
		var seedRows []Row
		for _, line := range b.List(shade, rows) {
			seedRows = append(seedRows, cardRow(b, line, tile.Even))
		}
		described.SeedRows = append(described.SeedRows, seedRows)
	}
	gridRow := func(bit int) Row { return cardRow(b, b.Lines[1-shade][bit], tile.Odd) }
	for depth, points := range c.Route.Levels[:c.LeafDepth()] {
		branches := make([][]Branch, len(points))
		for i, point := range points {
			for _, next := range point.Next {
				branches[i] = append(branches[i], Branch{Row: gridRow((c.Route.Levels[depth+1][next].Rows ^ point.Rows).Innermost()), To: next})
			}
		}
		described.Route = append(described.Route, branches)
	}
	for _, leaf := range c.Route.Levels[c.LeafDepth()] {
		var tails [][2]Row
		for _, rowSet := range leaf.Next {
			rest := c.GridRows[rowSet] ^ leaf.Rows
			tails = append(tails, [2]Row{gridRow(rest.Innermost()), gridRow(rest.Outermost())})
		}
		described.Leaves = append(described.Leaves, tails)
	}
	return described
}

// cardRow is a row's cells in the columns of one parity. Only the diagonals of their colour are numbered.
func cardRow(b *tile.Board, line, columns int) Row {
	return Row{Rising: uint8((line + columns) / 2), Falling: uint8((b.N - 1 - line + columns) / 2), Open: tile.Squeeze(b.Open[line] << (1 - columns))}
}

func describeLattice(l *grid.Lattice, goalSize int) Lattice {
	described := make(Lattice, goalSize+1)
	for size := range described {
		described[size] = make([]uint16, len(l.Levels[size]))
		for i, columns := range l.Levels[size] {
			described[size][i] = uint16(columns)
		}
	}
	return described
}
