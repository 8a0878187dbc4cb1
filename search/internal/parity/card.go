package parity

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/search/internal/gpu"
)

// cardKernel counts tiles on a GPU. It shares the routes and lattices of the vector kernels, but none of their search.
type cardKernel struct {
	card  *gpu.Card
	spent time.Duration // of the card's time
	// Of the workspace, only the colours are used, and budget.levelNodes if it is set.
	workspace
	seedColumns lattice
	plain       *plainKernel
}

func (k *cardKernel) count(ctx context.Context, t tile) (uint128, error) {
	t, possible := withoutCrowded(t)
	if !possible {
		return uint128{}, nil
	}
	if t.fewestGridRows() < tailRows { // only on small boards
		if k.plain == nil {
			k.plain = new(plainKernel)
		}
		return k.plain.count(t, ctx.Done()), ctx.Err()
	}
	count, spent, err := k.card.Count(ctx, k.describe(t))
	k.spent += spent
	return product(count.High, 1<<32).plus(uint128{low: count.Low}), err
}

func (k *cardKernel) describe(t tile) *gpu.Tile {
	t = k.prepare(t, 1)
	described := &gpu.Tile{UnitWeights: make([]uint8, 0, t.units()), LevelNodes: uint64(k.budget.levelNodes)}
	for shade := range k.colours {
		described.Colours[shade] = k.describeColour(t, shade)
	}
	for _, oddRows := range t.oddRows {
		for _, evenRows := range t.evenRows {
			described.UnitWeights = append(described.UnitWeights, uint8(t.rule.unitWeight(t.evenCols, evenRows, oddRows)))
		}
	}
	for _, oddCols := range t.oddCols {
		described.GoalWeights = append(described.GoalWeights, uint8(t.rule.colWeight(t.evenCols, oddCols)))
	}
	return described
}

func (k *cardKernel) describeColour(t tile, shade int) gpu.Colour {
	b, c := t.board, &k.colours[shade]
	seedColumns := set(squeeze(b.mask(even, t.own(shade).evenCols) << 1))
	k.seedColumns.build((b.n+1)/2, 1, func(int) set { return seedColumns })
	described := gpu.Colour{SeedColumns: k.seedColumns.describe(seedColumns.size()), GridColumns: c.lattice.describe(c.gridRows[0].size())}
	for _, rows := range c.seedRows {
		var seedRows []gpu.Row
		for _, line := range b.list(shade, rows) {
			seedRows = append(seedRows, b.cardRow(line, even))
		}
		described.SeedRows = append(described.SeedRows, seedRows)
	}
	gridRow := func(bit int) gpu.Row { return b.cardRow(b.lines[1-shade][bit], odd) }
	for depth, points := range c.route.levels[:c.leafDepth()] {
		branches := make([][]gpu.Branch, len(points))
		for i, point := range points {
			for _, next := range point.next {
				branches[i] = append(branches[i], gpu.Branch{Row: gridRow((c.route.levels[depth+1][next].rows ^ point.rows).innermost()), To: next})
			}
		}
		described.Route = append(described.Route, branches)
	}
	for _, leaf := range c.route.levels[c.leafDepth()] {
		var tails [][2]gpu.Row
		for _, rowSet := range leaf.next {
			rest := c.gridRows[rowSet] ^ leaf.rows
			tails = append(tails, [2]gpu.Row{gridRow(rest.innermost()), gridRow(rest.outermost())})
		}
		described.Leaves = append(described.Leaves, tails)
	}
	return described
}

// cardRow is a row's cells in the columns of one parity. Only the diagonals of their colour are numbered.
func (b *board) cardRow(line, columns int) gpu.Row {
	return gpu.Row{Rising: uint8((line + columns) / 2), Falling: uint8((b.n - 1 - line + columns) / 2), Open: squeeze(b.open[line] << (1 - columns))}
}

func (l *lattice) describe(goalSize int) gpu.Lattice {
	described := make(gpu.Lattice, goalSize+1)
	for size := range described {
		described[size] = make([]uint16, len(l.levels[size]))
		for i, columns := range l.levels[size] {
			described[size][i] = uint16(columns)
		}
	}
	return described
}
