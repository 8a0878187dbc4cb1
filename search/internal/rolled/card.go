package rolled

import (
	"cmp"
	"context"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/gpu"
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// countOnCard goes along the column cuts. It makes all the sweeps of a stretch of columns together, and keeps
// one such table for each colour. They have at most so many entries, unless one unit needs more.
func countOnCard(ctx context.Context, p piece, card *gpu.Kernel, room int) (tile.Uint128, error) {
	l := p.layOut(gpu.MostLacking)
	switch {
	case l.cols.width == 0 || ctx.Err() != nil:
		return tile.Uint128{}, ctx.Err()
	case p.evenCols.size() < grid.TailRows: // on all but small boards, white is too crowded for that
		return countPlainly(p, ctx.Done()), ctx.Err()
	case l.tableEntries() <= room || p.units() == 1:
		return card.Sum(ctx, l.cardWork(card))
	}
	var total tile.Uint128
	for _, half := range p.halves() {
		solutions, err := countOnCard(ctx, half, card, room)
		if err != nil {
			return tile.Uint128{}, err
		}
		total = total.Plus(solutions)
	}
	return total, nil
}

func (l layout) tableEntries() (entries int) {
	var mostGoals [2]int
	for shade, stretches := range l.cols.stretches {
		for _, cols := range stretches {
			mostGoals[shade] = max(mostGoals[shade], len(cols.goals))
		}
	}
	for _, step := range l.rows.steps {
		entries += len(l.uncrowded(step)) * mostGoals[step.shade]
	}
	return entries
}

func (l layout) cardWork(card *gpu.Kernel) *gpu.Work {
	work := &gpu.Work{Products: l.cardProducts(card)}
	var rowSets [2][]*rowGoal // in the order of the tables
	router := router{n: l.n, known: map[window]cardRoute{}}
	for _, step := range l.rows.steps {
		goals := l.uncrowded(step)
		if len(goals) == 0 {
			continue
		}
		route := router.find(step, goals)
		for _, place := range route.places {
			rowSets[step.shade] = append(rowSets[step.shade], &goals[place])
		}
		work.Starts[step.shade] = append(work.Starts[step.shade], gpu.Start{SeedRows: seedRows(step.seeds), Route: route.Route})
	}
	work.RowMeetings = l.meetRows(rowSets)
	return work
}

// router gives a colour's steps one route if they have the same cuts, and so the same goals. A card would
// gain less from a route that suits each step's seeds than it would lose by waiting for it.
type router struct {
	n       int
	scratch grid.Route
	known   map[window]cardRoute
}

type window struct {
	shade int
	cuts  span
}

type cardRoute struct {
	*gpu.Route
	places []int // of its row sets among the goals
}

func (r *router) find(step rowStep, uncrowded []rowGoal) cardRoute {
	key, whole := window{step.shade, step.span}, len(uncrowded) == len(step.goals)
	if route, known := r.known[key]; known && whole {
		return route
	}
	sets := setsOf(uncrowded)
	ordered := r.scratch.BuildRolled(r.n, step.seeds, sets, 1)
	route := cardRoute{gpu.NewRoute(&r.scratch, ordered, gridRow), tile.PlacesIn(sets, ordered)}
	if whole {
		r.known[key] = route
	}
	return route
}

// A seed cell lies one line above its grid cell and one to the left. So it is on the same falling diagonal, and on the rising one before.
func gridRow(bit int) gpu.Row { return gpu.Row{Rising: uint8(bit + 1), Falling: uint8(32 - bit)} }

func seedRows(seeds tile.Set) []gpu.Row {
	rows := make([]gpu.Row, 0, seeds.Size())
	for ; seeds != 0; seeds &= seeds - 1 {
		row := gridRow(seeds.Outermost())
		row.Rising--
		rows = append(rows, row)
	}
	return rows
}

// meetRows has a meeting for each unit and row cut, in the order of white's table.
func (l layout) meetRows(rowSets [2][]*rowGoal) []gpu.Meeting {
	blackAt := make([][MaxN + 1]uint32, l.units())
	for number, black := range rowSets[tile.Black] {
		for cut := black.cuts.first; cut < black.cuts.end; cut++ {
			blackAt[black.unit][cut-firstCut] = uint32(number)
		}
	}
	meetings := make([]gpu.Meeting, 0, l.units()*l.n)
	for number, white := range rowSets[tile.White] {
		weight := uint32(l.unitWeight(l.rowsOf(white.unit)))
		for _, black := range blackAt[white.unit][white.cuts.first-firstCut : white.cuts.end-firstCut] {
			meetings = append(meetings, gpu.Meeting{Of: [2]uint32{black, uint32(number)}, Weight: weight})
		}
	}
	return meetings
}

// cardProducts has one for each two stretches that meet, in the order of the cuts.
func (l layout) cardProducts(card *gpu.Kernel) (products []gpu.Product) {
	whites := l.cols.stretches[tile.White]
	whiteColumns := make([]*gpu.Columns, len(whites))
	for i, white := range whites {
		whiteColumns[i] = card.Columns(white.seeds, white.goals)
	}
	for _, black := range l.cols.stretches[tile.Black] {
		blackColumns := card.Columns(black.seeds, black.goals)
		for i, white := range whites {
			if meetings := black.meetingsWith(white); len(meetings) > 0 {
				products = append(products, gpu.Product{Columns: [2]*gpu.Columns{blackColumns, whiteColumns[i]}, Meetings: meetings})
			}
		}
	}
	return products
}

// meetingsWith goes by black's goal, since a warp's reads of that table lie far apart.
func (black colStretch) meetingsWith(white colStretch) (meetings []gpu.Meeting) {
	for _, m := range black.meetings {
		if goal := black.start + int(m.entry) - white.start; goal >= 0 && goal < white.entries {
			meetings = append(meetings, gpu.Meeting{Of: [2]uint32{m.goal, uint32(goal)}, Weight: m.weight})
		}
	}
	slices.SortFunc(meetings, func(a, b gpu.Meeting) int { return cmp.Compare(a.Of[tile.Black], b.Of[tile.Black]) })
	return meetings
}
