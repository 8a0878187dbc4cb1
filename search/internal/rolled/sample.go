package rolled

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/method"
	"github.com/nqueens/nqueens/search/internal/parity"
	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
	"github.com/nqueens/nqueens/search/internal/parity/vector"
)

// countSampler is the ordinary board's split, which has the same total. A unit of the rolled board is
// hundreds of ordinary ones, and would be too long for a sample.
type countSampler func() parity.Split

func newCountSampler(n int) countSampler {
	return sync.OnceValue(func() parity.Split { return parity.NewSplit(tile.AllOpen(n), false, 1) })
}

// SampleCount solves one random unit of the ordinary board.
func (s *Split) SampleCount(ctx context.Context, on *method.Thread, random *rand.Rand) float64 {
	return s.counter().SampleCount(ctx, on, random)
}

// Below this size, laying out a tile's sweeps is much of its time, and the whole tile is quick.
const smallestSampledBySweeps = 22

// SampleSeconds times a part of one random tile or, on a card, all of it.
func (s *Split) SampleSeconds(ctx context.Context, on *method.Thread, random *rand.Rand) (seconds float64, _ error) {
	p, scale := s.pick(random)
	if on.Cards != nil {
		before := on.CardTime()
		err := withKernel(ctx, on, func(count kernel) error {
			_, err := count(p)
			return err
		})
		return scale * (on.CardTime() - before).Seconds(), err
	}
	if on.Vectors == nil {
		return scale * secondsPlainly(p, ctx.Done(), random), nil
	}
	on.Vectors.Roll(s.n, ctx.Done(), func(roller *vector.Roller) {
		if s.n < smallestSampledBySweeps {
			seconds = roller.Seconds(0, random, func() { countBySweeps(p, roller, roller.Room(), ctx.Done()) })
		} else {
			seconds = secondsBySweeps(p, roller, random)
		}
	})
	return scale * seconds, nil
}

// pick favours large tiles, and those in which white has many queens.
func (t *tiling) pick(random *rand.Rand) (_ piece, scale float64) {
	draw := func(random *rand.Rand) (piece, float64) { return t.tile(random.Int64N(t.tiles)), float64(t.tiles) }
	return tile.Pick(random, draw, func(p piece) float64 { return float64(p.boards()) * float64(1+min(p.surplus(p.evenCols), 5)) })
}

// secondsPlainly estimates the time of countPlainly from one unit and cut.
func secondsPlainly(p piece, stop tile.Stopper, random *rand.Rand) float64 {
	evenRows, oddRows := p.rowsOf(random.IntN(p.units()))
	b, rowCuts := newPlainBoard(p, stop), p.cuts(oddRows, tile.Odd)
	b.top, b.left = rowCuts.first+random.IntN(rowCuts.size()), p.band.first+random.IntN(p.band.size())
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	b.solutions(evenRows, oddRows)
	return float64(p.units()*rowCuts.size()*p.band.size()) * (cputime.Thread() - start).Seconds()
}

// secondsBySweeps estimates the time of countBySweeps from one sweep of each colour.
func secondsBySweeps(p piece, roller *vector.Roller, random *rand.Rand) float64 {
	s := newSweeper(p, roller)
	if s.size() > roller.Room() && p.units() > 1 {
		return 2 * secondsBySweeps(p.halves()[random.IntN(2)], roller, random)
	}
	if s.size() == 0 {
		return 0
	}
	s.factors = roller.Counts(s.size())
	return s.sampleSeconds(tile.Black, random) + s.sampleSeconds(tile.White, random)
}

type sampledSweep struct {
	rows rowStep
	cols colStretch
}

func (s *sweeper) sampleSeconds(shade int, random *rand.Rand) float64 {
	steps := slices.DeleteFunc(slices.Clone(s.rows.steps), func(step rowStep) bool { return step.shade != shade })
	stretches := s.cols.stretches[shade]
	picked, scale := tile.Pick(random, func(random *rand.Rand) (sampledSweep, float64) {
		return sampledSweep{steps[random.IntN(len(steps))], stretches[random.IntN(len(stretches))]}, float64(len(steps) * len(stretches))
	}, s.likelyCost)
	var goals []rowGoal
	var rows *vector.Rows
	routing := s.roller.Seconds(0, random, func() { goals, rows = s.route(picked.rows) })
	if len(goals) == 0 {
		return 0
	}
	for _, goal := range goals { // a first touch would be timed too
		for _, white := range s.rows.partners(goal) {
			clear(s.line(white.slot))
		}
	}
	const entriesWithoutForks = 1 << 18
	forks := int(math.Log(max(1, float64(len(goals)*len(picked.cols.goals))/entriesWithoutForks)) / math.Log(3))
	cols := s.roller.Columns(picked.cols.seeds, picked.cols.goals)
	sweeping := s.roller.Seconds(min(forks, 3), random, func() { s.sweep(shade, goals, rows, picked.cols, cols) })
	return scale * (sweeping + routing/float64(len(stretches)))
}

// likelyCost is roughly proportional to the time of one of a colour's sweeps. It is fitted for n=28 and 30, and never changes a count.
func (r *ring) likelyCost(s sampledSweep) float64 {
	const looks = 8
	rows, cols, spread := s.rows.goals, s.cols.goals, 0
	for i := 1; i < 2*looks; i += 2 {
		spread += grid.Spread(s.rows.seeds, rows[i*len(rows)/(2*looks)].rows) + grid.Spread(s.cols.seeds, cols[i*len(cols)/(2*looks)])
	}
	queens := 2 * s.cols.seeds.Size()
	usual := float64(looks*max(queens*(queens-1), 1)*r.n*(r.n+1)) / 6
	return math.Pow(float64(len(rows)), 0.8) * float64(len(cols)) * (0.2 + math.Exp(0.6*float64(queens)*(float64(spread)/usual-1)))
}
