package parity

import (
	"runtime"
	"slices"
	"unsafe"
)

// An engine is one way to count a tile with vectors. It tabulates each colour for the
// whole tile, sharing the search between its units, and multiplies the tables.
type engine interface {
	// takes reports whether the engine can count the tile at all.
	takes(t tile) bool
	// count is not exact if a table's counts may have been too narrow.
	count(w *workspace, t tile) (total uint128, exact bool)
}

// entry is an engine of a kernel, and the tiles that it is the best for.
type entry struct {
	engine
	suits func(tile) bool // nil for all
}

// vectorKernel gives a tile to the first of its engines that suits it and counts it exactly.
type vectorKernel struct {
	*workspace
	engines []entry
	plain   *plainKernel
}

// workspace is what a kernel's engines share.
type workspace struct {
	budget       budget
	stop         stopper
	watch        *stopwatch // only while estimating a tile's time
	colours      [2]colour
	seeds        []uint64
	levels       [maxGridLines][]uint64 // by height above the leaves
	black, white []uint64               // the tables
	tallies      []uint32               // blockSweep's tables; zero between leaves
	filled       []bool                 // by unit: whether black's table has its line
}

// budget bounds a kernel's memory. More of it keeps lists long enough to fill
// vectors, and tiles whole.
type budget struct {
	levelNodes, blackBytes int
	// extraLevels is how many levels above the lowest get its whole size. The others get less and less.
	extraLevels int
}

var usualBudget = budget{levelNodes: 2 << 20, blackBytes: 112 << 20}

// levelSize is how many words a level holds before it is searched on, by its height
// above the leaves.
func (b budget) levelSize(height int) int {
	return b.levelNodes >> min(max(height-1-b.extraLevels, 0), 4)
}

// newVectorKernel reserves what n=28 needs. Larger buffers move to the heap.
func newVectorKernel(engines []entry, b budget) *vectorKernel {
	const whiteBytes = 16 << 20
	w := &workspace{budget: b}
	w.reserveBuffers()
	w.white = reserve(w, whiteBytes/8)
	tallies := reserve(w, b.blackBytes/8/4)
	w.tallies = asCounts[uint32](&tallies, b.blackBytes/4/4)
	return &vectorKernel{workspace: w, engines: engines}
}

// reserveBuffers makes room for the buffers that follow the budget.
func (w *workspace) reserveBuffers() {
	const busyLevels, spareNodes = 6, 1 << 18
	for height := 1; height <= busyLevels; height++ {
		w.levels[height] = reserve(w, w.budget.levelSize(height)+spareNodes)
	}
	w.black = reserve(w, w.budget.blackBytes/8)
}

func (k *vectorKernel) count(t tile, stop stopper) uint128 {
	defer runtime.KeepAlive(k.workspace) // its buffers go with it
	t, possible := withoutCrowded(t)
	if !possible {
		return uint128{}
	}
	k.stop = stop
	for _, e := range k.engines {
		if e.takes(t) && (e.suits == nil || e.suits(t)) {
			if total, exact := e.count(k.workspace, t); exact {
				return total
			}
		}
	}
	if k.plain == nil { // only small boards have tiles with too few rows for any engine
		k.plain = new(plainKernel)
	}
	return k.plain.count(t, stop)
}

// fewestGridRows is how many rows the colour with fewer queens has on odd columns.
func (t tile) fewestGridRows() int {
	return min(t.oddRows[0].size(), t.board.complement(even, t.evenRows[0]).size())
}

// prepare readies both colours, and returns the tile with its row sets in the order of
// their tables' entries. A leaf is charged for its row sets in whole bundles.
func (w *workspace) prepare(t tile, bundle int32) tile {
	b := t.board
	t.oddRows = w.colours[black].route.build(t.oddRows, bundle)
	t.evenRows = b.complements(even, w.colours[white].route.build(b.complements(even, t.evenRows), bundle))
	for shade := range w.colours {
		w.colours[shade].set(t, shade)
	}
	return t
}

// inParts counts a tile, in halves if black's table would not fit.
func inParts(t tile, fits func(tile) bool, count func(tile) (uint128, bool)) (total uint128, exact bool) {
	if fits(t) || len(t.evenRows)*len(t.oddRows) == 1 {
		return count(t)
	}
	for _, half := range t.halves() {
		sum, exact := inParts(half, fits, count)
		if !exact {
			return total, false
		}
		total = total.plus(sum)
	}
	return total, true
}

// halves cuts a tile across its longer side. Black shares its search along Ro and
// white along Re, so a square is cut where the cheaper colour loses by it.
func (t tile) halves() [2]tile {
	first, second := t, t
	if re, ro := len(t.evenRows), len(t.oddRows); re > ro || re == ro && t.tilt() > 0 {
		first.evenRows, second.evenRows = t.evenRows[:re/2], t.evenRows[re/2:]
	} else {
		first.oddRows, second.oddRows = t.oddRows[:ro/2], t.oddRows[ro/2:]
	}
	return [2]tile{first, second}
}

// asCounts views a buffer as so many counts, without keeping its contents.
func asCounts[C uint8 | uint16 | uint32 | uint64](buffer *[]uint64, size int) []C {
	*buffer = resized(*buffer, (size*int(unsafe.Sizeof(C(0)))+7)/8)
	return unsafe.Slice((*C)(unsafe.Pointer(&(*buffer)[0])), size)
}

func resized[T uint64 | uint32 | int32 | bool](buffer []T, size int) []T {
	return slices.Grow(buffer[:0], size)[:size]
}
