package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// The arena begins with the root, which is the one node with no queen and its span. Then come
// the two tables, and then the levels.
const (
	rootSpan, rootNode = 0, 1
	firstTable         = lineNodes
)

// tableNodes is the room that a colour's largest table takes.
func (t *Work) tableNodes(shade int) uint64 {
	goals := 0
	for _, p := range t.Products {
		goals = max(goals, len(p.Columns[shade].grid.goals()))
	}
	return nodesFor(rowSetsOf(t.Starts[shade]) * uint64(goals))
}

// nodesFor is the whole lines that hold so many entries, two to a node.
func nodesFor(entries uint64) uint64 { return roundToLines((entries + 1) / 2) }

func (w *workspace) count(ctx context.Context, t *Work) (tile.Uint128, error) {
	d, levels := &w.desk, region{firstTable, w.arenaNodes}
	d.used = 0
	root, limbs, jobs := share[span](d, 2), share[uint64](d, 3), share[job](d, mostJobs)
	root.values[rootSpan] = span{rootNode, 1}
	p := product{rows: put(d, t.RowMeetings), rowCount: uint32(len(t.RowMeetings)), limbs: limbs.address}
	var searches [2]*search
	for shade := range searches {
		s := newSearch(w, t.Starts[shade])
		s.jobs, s.levelNodes, s.table = jobs, cmp.Or(t.LevelNodes, w.arenaNodes), w.arena+driver.Address(levels.start*nodeBytes)
		searches[shade], p.tables[shade], p.entries[shade] = s, s.table, s.entries
		levels.start += t.tableNodes(shade)
	}
	if levels.start >= levels.end {
		return tile.Uint128{}, fmt.Errorf("the tables of a tile need %d MB", levels.start*nodeBytes>>20)
	}
	meetings := make([]driver.Address, len(t.Products))
	for i, next := range t.Products {
		meetings[i] = put(d, next.Meetings)
	}
	w.stream.Upload(d.card, d.host[:d.used])
	w.stream.Upload(w.arena, bytesOf(root.values...))

	for i, next := range t.Products {
		for shade, s := range searches {
			if err := s.tabulate(ctx, next.Columns[shade], levels); err != nil {
				_ = w.stream.Wait() // nothing may still read the desk; err says more
				return tile.Uint128{}, err
			}
			p.goals[shade] = s.goals
		}
		const meetingsForAThread = 64
		p.columns, p.columnCount = meetings[i], uint32(len(next.Meetings))
		w.stream.Launch(w.multiply, gridOf((p.rowCount+warpLanes-1)/warpLanes, (p.columnCount+meetingsForAThread-1)/meetingsForAThread), bytesOf(p))
	}
	for _, s := range searches {
		s.retireTable()
		s.added.download(w.stream)
		s.found.download(w.stream)
	}
	limbs.download(w.stream)
	if err := cmp.Or(w.stream.Wait(), searches[0].checkSums(), searches[1].checkSums()); err != nil {
		return tile.Uint128{}, err
	}
	return tile.Uint128{High: limbs.values[2], Low: limbs.values[0]}.Plus(tile.Product(limbs.values[1], 1<<32)), nil
}

// tabulate fills the colour's table for some columns, unless it has those already.
func (s *search) tabulate(ctx context.Context, c *Columns, levels region) error {
	if c == s.columns {
		return nil
	}
	s.retireTable()
	// The launches of a search are waited for, so the next may have its part of the desk.
	d, lasting := &s.desk, s.desk.used
	defer func() { d.used = lasting }()
	s.aim(c)
	s.stream.Upload(d.card+driver.Address(lasting), d.host[lasting:d.used])
	s.stream.Clear(s.table, 2*s.tableNodes())
	return s.run(ctx, levels)
}

func (s *search) tableNodes() uint64 { return nodesFor(s.rowSets * uint64(s.goals)) }

// retireTable sums the table's entries, after their last use.
func (s *search) retireTable() {
	const quadsForAWarp = 32 * warpLanes
	if quads := uint32(s.tableNodes() / 2); quads > 0 {
		s.stream.Launch(s.tally, gridOf((quads+quadsForAWarp-1)/quadsForAWarp, 1), bytesOf(tally{table: s.table, sum: s.found.address, quads: quads}))
	}
}

// checkSums shows an entry that has wrapped round, or an addition that was lost.
func (s *search) checkSums() error {
	var added uint64
	for _, part := range s.added.values {
		added += part
	}
	if found := s.found.values[0]; added != found {
		return fmt.Errorf("a table holds %d placements, but %d were added to it", found, added)
	}
	return nil
}

func gridOf(warpsAcross, down uint32) driver.Grid {
	return driver.Grid{Across: (warpsAcross + warpsInBlock - 1) / warpsInBlock, Down: down, ThreadsInBlock: warpsInBlock * warpLanes}
}

// region is part of the arena, in nodes.
type region struct{ start, end uint64 }

func roundToLines(nodes uint64) uint64 { return (nodes + lineNodes - 1) / lineNodes * lineNodes }
