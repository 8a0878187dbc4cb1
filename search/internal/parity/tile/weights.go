package tile

import (
	"context"
	"fmt"
	"slices"
)

// CheckWeights confirms that the weights of the states that are counted add up to the number of all states.
func (s *Split) CheckWeights(ctx context.Context) error {
	weight := s.weight(ctx.Done())
	if err := ctx.Err(); err != nil {
		return err
	}
	if weight != s.states {
		return fmt.Errorf("%w: the weights for n=%d add up to %d, but there are %d states", ErrSelfCheck, s.Board.N, weight, s.states)
	}
	return nil
}

func (c choices) states() uint64 {
	return uint64(len(c.evenCols)) * uint64(len(c.evenRows)) * uint64(len(c.oddRows)) * uint64(len(c.oddCols))
}

// alike is some row sets that have the same weight in any unit, and one of them.
type alike struct {
	sets    uint64
	example Set
}

// There are too many units to weigh one by one. But a row set bears on a weight only by its ties,
// so its weight beside a set that ties with none says how it will weigh beside any.
func (s *strips) weight(stop Stopper) (total uint64) {
	const tiesWithNone, heaviest = ^Set(0), 8
	for _, strip := range s.list {
		if stop.Stopped() {
			break
		}
		evenCols := strip.evenCols
		kept := s.rule.narrow(s.bySize[evenCols.Size()], evenCols)
		var evenRows, oddRows [heaviest + 1]alike
		for _, rows := range kept.evenRows {
			group := &evenRows[s.rule.UnitWeight(evenCols, rows, tiesWithNone)]
			*group = alike{group.sets + 1, rows}
		}
		for _, rows := range kept.oddRows {
			group := &oddRows[s.rule.UnitWeight(evenCols, tiesWithNone, rows)]
			*group = alike{group.sets + 1, rows}
		}
		var cols uint64
		for _, oddCols := range kept.oddCols {
			cols += s.rule.ColWeight(evenCols, oddCols)
		}
		for _, re := range evenRows {
			for _, ro := range oddRows {
				total += re.sets * ro.sets * s.rule.UnitWeight(evenCols, re.example, ro.example) * cols
			}
		}
	}
	return total
}

// In order, the keys fall into three runs for a row set: those below it, equal to it, and above it.
func (r *rowBlocks) weight(stop Stopper) (total uint64) {
	for size := 0; size <= r.lines() && !stop.Stopped(); size++ {
		if r.blocks(size) == 0 {
			continue
		}
		keys := r.rule.Keys(slices.Collect(SetsOfSize(r.lines(), size, 0)))
		slices.Sort(keys)
		var below, upTo int
		for rows := range SetsOfSize(r.lines(), size, r.firstKept(size)) {
			for below = upTo; upTo < len(keys) && keys[upTo] <= rows; upTo++ {
				if keys[upTo] < rows {
					below++
				}
			}
			var weights [3]uint32
			r.rule.WeighCols(rows, []Set{keys[0], rows, keys[len(keys)-1]}, weights[:])
			cols := below*int(weights[0]) + (upTo-below)*int(weights[1]) + (len(keys)-upTo)*int(weights[2])
			total += uint64(cols) * r.rule.UnitWeight(0, 0, rows)
		}
	}
	return total
}
