package gpu

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// The arena begins with the root, which is the one node with no queen and its span. Then come
// the two tables, and then the levels.
const (
	rootSpan, rootNode = 0, 1
	firstTable         = lineNodes
)

func (w *workspace) count(ctx context.Context, t *Work) (Count, error) {
	tableEntries := uint64(len(t.UnitWeights) * len(t.GoalWeights))
	levels := region{roundToLines(firstTable + tableEntries), w.arenaNodes} // two entries to a node
	if levels.start >= levels.end {
		return Count{}, fmt.Errorf("the tables of a tile need %d MB", levels.start*nodeBytes>>20)
	}
	d := &w.desk
	d.used = 0
	root, result := share[span](d, 2), share[sums](d, 1)
	root.values[rootSpan] = span{rootNode, 1}
	p := product{unitWeights: put(d, t.UnitWeights), goalWeights: put(d, t.GoalWeights), sums: result.address, goals: uint32(len(t.GoalWeights))}
	var searches [2]*search
	for i := range searches {
		p.tables[i] = w.arena + driver.Address(firstTable*nodeBytes+4*uint64(i)*tableEntries)
		searches[i] = newSearch(w, &t.Colours[i], p.tables[i])
		p.entries[i], p.rowSets[i] = put(d, searches[i].entries), uint32(len(searches[i].entries))
	}
	w.stream.Upload(d.card, d.host[:d.used])
	w.stream.Upload(w.arena, bytesOf(root.values...))
	w.stream.Clear(p.tables[0], 2*tableEntries)

	jobs := share[job](d, mostJobs)
	for _, s := range searches {
		if err := s.run(ctx, jobs, levels, cmp.Or(t.LevelNodes, w.arenaNodes)); err != nil {
			_ = w.stream.Wait() // nothing may still read the desk; err says more
			return Count{}, err
		}
		s.added.download(w.stream)
	}
	const goalsForAThread = 64
	warps := (p.rowSets[0] + 7) / 8 * ((p.rowSets[1] + 3) / 4)
	w.stream.Launch(w.multiply, gridOf(warps, (p.goals+goalsForAThread-1)/goalsForAThread), bytesOf(p))
	result.download(w.stream)
	if err := w.stream.Wait(); err != nil {
		return Count{}, err
	}
	// An entry that has wrapped round, or an addition that was lost, shows here.
	for i, s := range searches {
		if added, found := s.addedSum(), result.values[0].entries[i]; added != found {
			return Count{}, fmt.Errorf("a table holds %d placements, but %d were added to it", found, added)
		}
	}
	return result.values[0].Count, nil
}

func gridOf(warpsAcross, down uint32) driver.Grid {
	return driver.Grid{Across: (warpsAcross + warpsInBlock - 1) / warpsInBlock, Down: down, ThreadsInBlock: warpsInBlock * warpLanes}
}

// region is part of the arena, in nodes.
type region struct{ start, end uint64 }

func roundToLines(nodes uint64) uint64 { return (nodes + lineNodes - 1) / lineNodes * lineNodes }
