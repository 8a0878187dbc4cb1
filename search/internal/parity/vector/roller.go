package vector

import (
	"math/rand/v2"
	"runtime"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// Roller lends the sweep that takes one unit at a time to the count of a rolled board. There a colour's rows
// and its columns are laid out apart, and each layout serves many sweeps. Sets are as in grid.Colour.RollCols.
type Roller struct {
	w       *workspace
	sweep   unitSweep
	shallow shallowSweep
	route   grid.Route
	n       int
	passed  uint64 // a bit for each n
}

// rolledBudget keeps a thread under 400 MB or, if it may have that much, under 1 GB. Where white is crowded,
// its longest lists are far above the leaves, and keeping those levels whole saves a fifth of its time.
func rolledBudget(allowed uint64) budget {
	if allowed < 1000<<20 {
		return budget{levelNodes: 3 << 19, blackBytes: 128 << 20, extraLevels: 5}
	}
	return budget{levelNodes: 4 << 20, blackBytes: 560 << 20, extraLevels: 5}
}

// Roll calls work with a Roller for boards of a size. Its sweeps return early once stop is closed.
func (k *Kernel) Roll(n int, stop tile.Stopper, work func(*Roller)) {
	defer runtime.KeepAlive(k.workspace)
	defer func(usual budget) { k.budget = usual }(k.budget)
	if n >= smallestRoomyRoll {
		k.budget = rolledBudget(k.allowed)
		k.reserveBuffers()
	}
	k.stop, k.roller.n = stop, n
	work(k.roller)
}

// Smaller boards fit the usual budget.
const smallestRoomyRoll = 22

// PassOnce runs a check, unless one has passed at this size.
func (r *Roller) PassOnce(check func() error) (err error) {
	if r.passed>>r.n&1 == 0 {
		if err = check(); err == nil {
			r.passed |= 1 << r.n
		}
	}
	return err
}

// Room is how many counts the caller should keep at most.
func (r *Roller) Room() int { return r.w.budget.blackBytes / 4 }

// Counts is memory for so many, with any contents. It lasts until the next call, or the end of the work.
func (r *Roller) Counts(size int) []uint32 { return asCounts[uint32](&r.w.black, size) }

// Columns is a colour's seed columns, and the sets of grid columns that it is counted for.
type Columns struct {
	colour   grid.Colour
	surveyed columns
}

// Columns takes goals of one size, all different.
func (r *Roller) Columns(seeds tile.Set, goals []tile.Set) *Columns {
	c := new(Columns)
	c.colour.RollCols(r.n, seeds, goals)
	c.colour.GridRows = goals[:1] // only their size matters so far
	r.sweepFor(goals).survey(&c.colour, &c.surveyed)
	return c
}

func (r *Roller) sweepFor(goals []tile.Set) unitSweep {
	if goals[0].Size() <= grid.TailRows {
		return &r.shallow
	}
	return r.sweep
}

// Rows is Columns for rows.
type Rows struct {
	seeds  tile.Set
	goals  []tile.Set // in the route's order
	places []int      // of those among the goals as given
	route  [grid.MaxLines + 1][]grid.Waypoint
}

// Rows takes goals of one size, all different.
func (r *Roller) Rows(seeds tile.Set, goals []tile.Set) *Rows {
	rows := &Rows{seeds: seeds, goals: goals}
	if goals[0].Size() > grid.TailRows {
		rows.goals = r.route.BuildRolled(r.n, seeds, goals, r.sweep.bundleSize())
		rows.route = r.route.Levels
	}
	rows.places = tile.PlacesIn(goals, rows.goals)
	return rows
}

// Sweep delivers the placements of a row goal, by column goal. They may come in several parts,
// or not at all, and are not exact if one may have been too large.
func (r *Roller) Sweep(rows *Rows, cols *Columns, deliver func(rowGoal int, counts []uint32)) (exact bool) {
	c, sweep := &cols.colour, r.sweepFor(rows.goals)
	c.SeedRows, c.GridRows, c.Route.Levels = []tile.Set{rows.seeds}, rows.goals, rows.route
	sweep.aim(r.w, c, &cols.surveyed)
	return sweep.run(0, func(rowSet int, counts []uint32) { deliver(rows.places[rowSet], counts[:c.Lattice.Goals]) })
}

// Seconds estimates the CPU time of some work. At so many of the last forks of each route, from 0 to 3,
// its sweeps take only one way in three.
func (r *Roller) Seconds(forks int, random *rand.Rand, work func()) float64 {
	const period = 3
	r.w.watch = new(stopwatch)
	defer func() { r.w.watch = nil }()
	for fork := range stage(forks) {
		r.w.watch.shares[branches+fork] = share{period, random.IntN(period)}
	}
	return r.w.watch.seconds(work)
}
