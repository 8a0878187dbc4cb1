package vector

import (
	"iter"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// stopwatch times a tile that would take too long to solve, by leaving out all but
// a fair share of its sweeps, and of the branches within those.
type stopwatch struct {
	shares [stages]share
	// unitsForEachSweep sets the period of the sweeps, whatever their width; 0 leaves it.
	unitsForEachSweep int
	extraHeight       int           // how many rows more than 2 above the leaves the branches begin
	leftOut           time.Duration // what the steps not taken would have cost
}

// One unit is too few to stand for a tile.
const fewestTimedUnits = 4

type stage int

const (
	sweeps stage = iota
	branches
	boughs // one row further from the leaves
	limbs  // and one more
	stages
)

// share is every period-th step, from a random start. The zero value is every step.
type share struct{ period, steps int }

// Seconds estimates the CPU time that Count would take, in about a second or less.
func (k *Kernel) Seconds(t tile.Tile, stop tile.Stopper, random *rand.Rand) float64 {
	newWatch := newStopwatch
	if t.Board.Folded {
		newWatch = newFoldedStopwatch
	}
	k.watch = newWatch(t.Board.N, random)
	defer func() { k.watch = nil }()
	return k.watch.seconds(func() { k.Count(t, stop) })
}

// newStopwatch keeps the work to about a second or less.
func newStopwatch(n int, random *rand.Rand) *stopwatch {
	w := &stopwatch{shares: [stages]share{
		sweeps:   {1, random.IntN(tile.WidestTile(n))},
		branches: {1 << max(n-27, 0), random.IntN(tile.WidestTile(n))},
	}}
	if n >= 23 {
		w.unitsForEachSweep = tile.WidestTile(n)
	}
	return w
}

// newFoldedStopwatch is newStopwatch for a folded tile. An even board's has only one sweep.
func newFoldedStopwatch(n int, random *rand.Rand) *stopwatch {
	w := &stopwatch{shares: [stages]share{
		sweeps:   {1, random.IntN(tile.WidestOddTile)},
		branches: {1, random.Int() / 2},
	}}
	if n%2 == 0 {
		w.shares[branches].period, w.extraHeight = 1<<max((n-34)/2, 0)|1, max((n-34)/4, 0)
	} else if n >= 37 {
		w.unitsForEachSweep = tile.WidestOddTile
	}
	return w
}

// sweeps yields the first of each group of so many row sets, until the work is stopped.
func (w *workspace) sweeps(rowSets, together int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if w.watch != nil && w.watch.unitsForEachSweep > 0 {
			w.watch.shares[sweeps].period = w.watch.unitsForEachSweep / max(together, fewestTimedUnits)
		}
		more := true
		for first := 0; first < rowSets && more && !w.stop.Stopped(); first += together {
			w.watch.take(sweeps, func() { more = yield(first) })
		}
	}
}

// branch is take for a step that begins so many rows above the leaves.
func (w *stopwatch) branch(height int, step func()) {
	if w != nil {
		if of := branches + stage(height-2-w.extraHeight); of >= branches && of < stages {
			w.take(of, step)
			return
		}
	}
	step()
}

// take does a step if it is due, and lets it stand for those left out beside it.
// Without a stopwatch, every step is due.
func (w *stopwatch) take(of stage, step func()) {
	if w == nil || w.shares[of].period == 0 {
		step()
		return
	}
	share := &w.shares[of]
	if share.steps++; share.steps%share.period == 0 {
		start := w.now()
		step()
		w.leftOut += (w.now() - start) * time.Duration(share.period-1)
	}
}

// seconds is the CPU time that some work would take with nothing left out.
func (w *stopwatch) seconds(work func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := w.now()
	work()
	return (w.now() - start).Seconds()
}

// now is what the thread's clock would read with nothing left out.
func (w *stopwatch) now() time.Duration { return cputime.Thread() + w.leftOut }
