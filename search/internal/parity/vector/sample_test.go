package vector

import (
	"math/rand/v2"
	"testing"

	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/simd"
)

func TestStopwatchTakesEveryStepEquallyOften(t *testing.T) {
	forEachKernel(t, func(t *testing.T, k *Instructions) {
		piece, _ := tile.Pick(rand.New(rand.NewPCG(5, 6)), tile.NewSplit(tile.AllOpen(20), false, 1).RandomTile, tile.LikelyCount)
		for index, e := range k.wholeEngines() {
			w := newKernel(nil, usualBudget).workspace
			w.colours.Prepare(piece, 1)
			want, got := blackPlacements(e.engine, w), uint64(0)
			for start := range 2 * 3 {
				w.watch = &stopwatch{shares: [stages]share{sweeps: {2, start % 2}, branches: {3, start / 2}}}
				part := blackPlacements(e.engine, w)
				if part == want {
					t.Fatalf("engine %d: the stopwatch left nothing out", index)
				}
				got += part
			}
			if got != want {
				t.Errorf("engine %d: the shares make %d placements, not %d", index, got, want)
			}
		}
	})
}

func blackPlacements(e engine, w *workspace) (placements uint64) {
	c := &w.colours[tile.Black]
	switch e := e.(type) {
	case *blockEngine:
		e.sweep.survey(c, &w.surveyed)
		e.sweep.aim(w, c, &w.surveyed)
		for unit := range w.sweeps(len(c.SeedRows), 1) {
			e.sweep.run(unit, func(_ int, counts []uint32) { placements += sumOf(counts) })
		}
	case *laneEngine:
		e.sweep.steps = e.steps
		e.sweep.aim(w, c)
		switch e.steps.CountBytes {
		case 1:
			return lanePlacements[uint8](&e.sweep)
		case 2:
			return lanePlacements[uint16](&e.sweep)
		case 4:
			return lanePlacements[uint32](&e.sweep)
		}
		return lanePlacements[uint64](&e.sweep)
	}
	return placements
}

func lanePlacements[C simd.Counter](s *laneSweep) uint64 {
	line := len(s.GridRows) * s.steps.Lanes
	table := make([]C, s.Lattice.Goals*line)
	for lane := range s.sweeps(len(s.SeedRows), s.steps.Lanes) {
		s.run(lane, simd.NewTable(table, line))
	}
	return sumOf(table)
}

func sumOf[C simd.Counter](counts []C) (sum uint64) {
	for _, count := range counts {
		sum += uint64(count)
	}
	return sum
}
