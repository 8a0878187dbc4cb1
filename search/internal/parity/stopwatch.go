package parity

import (
	"math/rand/v2"
	"time"

	"github.com/nqueens/nqueens/internal/cputime"
)

// stopwatch times a tile that would take too long to solve, by leaving out all but
// a fair share of its sweeps, and of the branches within those.
type stopwatch struct {
	shares  [2]share      // by stage
	leftOut time.Duration // what the steps not taken would have cost
}

type stage int

const (
	sweeps stage = iota
	branches
)

// share is every period-th step, from a random start.
type share struct{ period, steps int }

// newStopwatch keeps the work to about a second or less. From n=23 on, that is one
// sweep of each colour.
func newStopwatch(n int, random *rand.Rand) *stopwatch {
	periods := [2]int{sweeps: 1, branches: 1 << max(n-27, 0)}
	if n >= 23 {
		periods[sweeps] = widestTile(n) / mostLanes(n)
	}
	w := new(stopwatch)
	for stage, period := range periods {
		w.shares[stage] = share{period, random.IntN(period)}
	}
	return w
}

// take does a step if it is due, and lets it stand for those left out beside it.
// Without a stopwatch, every step is due.
func (w *stopwatch) take(of stage, step func()) {
	if w == nil {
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

// now is what the thread's clock would read with nothing left out.
func (w *stopwatch) now() time.Duration { return cputime.Thread() + w.leftOut }
