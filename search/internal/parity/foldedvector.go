package parity

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/nqueens/nqueens/search/internal/simd/blocks"
)

// foldedKernel counts the tiles of a folded board with vectors.
type foldedKernel struct {
	*workspace
	sweep   unitSweep
	shallow shallowSweep
	plain   plainFoldedKernel

	wideSteps int // of a wide board's budget; 0 until its buffers are reserved
}

// liveKernels is how many may come to share this process's memory.
var liveKernels atomic.Int32

func newFoldedKernel(w *workspace, sweep unitSweep) *foldedKernel {
	liveKernels.Add(1)
	runtime.AddCleanup(w, func(live *atomic.Int32) { live.Add(-1) }, &liveKernels)
	return &foldedKernel{workspace: w, sweep: sweep}
}

func (k *foldedKernel) count(t tile, stop stopper) uint128 {
	defer runtime.KeepAlive(k) // its buffers go with it
	t, possible := withoutCrowdedFolded(t)
	if !possible {
		return uint128{}
	}
	if t.board.n%2 == 0 {
		defer func(usual budget) { k.budget = usual }(k.budget)
		k.enlargeBudget(t.board.n)
	}
	k.stop = stop
	if total, exact := inParts(t, k.keepsBlack, k.countWhole); exact {
		return total
	}
	return k.plain.count(t, stop)
}

func (k *foldedKernel) countWhole(t tile) (uint128, bool) {
	b, rule := t.board, t.rule.(foldedRule)
	p := pairing{units: len(t.evenRows) * len(t.oddRows), unit: t.crosswise}
	var whiteRows []set
	p.sweeps[black], t.oddRows = k.route(black, t.oddRows)
	if b.n%2 == 1 {
		p.sweeps[white], whiteRows = k.route(white, b.complements(even, t.evenRows))
		t.evenRows = b.complements(even, whiteRows)
		k.colours[white].fold(t, white)
	} else { // both colours have the odd rows in their grid, each in the order of its own route
		p.sweeps[white], whiteRows = k.route(white, b.complements(odd, t.oddRows))
		k.colours[white].fold(t, white)
		k.colours[white].gridRows = whiteRows
		units := [2][]int{black: placesIn(t.oddRows, t.oddRows), white: placesIn(t.oddRows, b.complements(odd, whiteRows))}
		p.unit = func(shade, _, rowSet int) int { return units[shade][rowSet] }
	}
	k.colours[black].fold(t, black)
	keys, weights := rule.keys(t.oddCols), make([]uint32, len(t.oddCols))
	p.product = func(unit int, blacks, whites []uint32) uint128 {
		evenRows, oddRows := t.rowsOf(unit)
		rule.weighCols(oddRows, keys, weights)
		return dot(blacks, whites, weights).times(rule.unitWeight(t.evenCols, evenRows, oddRows) * t.seedWeight())
	}
	return k.multiply(p)
}

// route picks a colour's sweep, and returns its row sets in the order that the sweep numbers them.
func (k *foldedKernel) route(shade int, gridRows []set) (unitSweep, []set) {
	if gridRows[0].size() <= tailRows {
		return &k.shallow, gridRows
	}
	return k.sweep, k.colours[shade].route.build(gridRows, k.sweep.bundleSize())
}

// placesIn finds each of some sets in a list.
func placesIn(list, sets []set) []int {
	placeOf := make(map[set]int, len(list))
	for place, s := range list {
		placeOf[s] = place
	}
	places := make([]int, len(sets))
	for i, s := range sets {
		places[i] = placeOf[s]
	}
	return places
}

func dot(a, b, weights []uint32) (sum uint128) {
	a, b = a[:len(weights)], b[:len(weights)]
	for i, weight := range weights {
		sum = sum.plus(product(uint64(a[i])*uint64(weight), uint64(b[i])))
	}
	return sum
}

// shallowSweep is for a colour with too few grid rows for a route. It has few seeds too,
// and a count cannot overflow.
type shallowSweep struct {
	*workspace
	*colour
	counts []uint32
}

func (*shallowSweep) bundleSize() int32 { return 1 }

func (s *shallowSweep) aim(w *workspace, c *colour) {
	s.workspace, s.colour, s.counts = w, c, resized(s.counts, blocks.Padded(c.lattice.goals))
}

func (s *shallowSweep) run(seedRowSet int, deliver func(rowSet int, byCo []uint32)) (exact bool) {
	s.seeds = s.appendSeeds(s.seeds[:0], s.seedRows[seedRowSet], s.diagonals, 0, s.stop, nil)
	for index, rows := range s.gridRows {
		clear(s.counts)
		for _, seed := range s.seeds {
			s.place(rows, 0, seed)
		}
		if slices.Max(s.counts) > 0 {
			deliver(index, s.counts)
		}
	}
	return true
}

func (s *shallowSweep) place(rows, cols set, node uint64) {
	if s.lattice.place(cols) < 0 {
		return
	}
	if rows == 0 {
		s.counts[s.lattice.place(cols)]++
		return
	}
	row := &s.rows[rows.innermost()]
	for rest := s.lattice.columns &^ cols; rest != 0; rest &= rest - 1 {
		for sign := range s.signs {
			if cell := row.Diagonals(rest.outermost()*s.signs+sign, s.diagonals); cell != 0 && node&cell == cell {
				s.place(rows^1<<rows.innermost(), cols|rest&-rest, node^cell)
			}
		}
	}
}
