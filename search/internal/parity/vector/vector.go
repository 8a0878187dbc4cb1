// Package vector counts tiles with the processor's vectors. An engine takes a whole tile, and
// runs a sweep for each colour; a sweep calls the assembly in package simd.
package vector

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/nqueens/nqueens/search/internal/parity/grid"
	"github.com/nqueens/nqueens/search/internal/parity/plain"
	"github.com/nqueens/nqueens/search/internal/parity/tile"
)

// An engine is one way to count a tile with vectors. It tabulates each colour for the
// whole tile, sharing the search between its units, and multiplies the tables.
type engine interface {
	// takes reports whether the engine can count the tile at all.
	takes(t tile.Tile) bool
	// count is not exact if a table's counts may have been too narrow.
	count(w *workspace, t tile.Tile) (total tile.Uint128, exact bool)
}

// entry is an engine of a kernel, and the tiles that it is the best for.
type entry struct {
	engine
	suits func(tile.Tile) bool // nil for all
}

// Kernel gives a tile to the first of its engines that suits it and counts it exactly.
type Kernel struct {
	Instructions *Instructions

	*workspace
	engines []entry
	roller  *Roller
	checked map[tile.Known]bool
}

// workspace is what a kernel's engines share.
type workspace struct {
	budget       budget
	allowed      uint64 // see Allow
	stop         tile.Stopper
	watch        *stopwatch // only while estimating a tile's time
	colours      grid.Colours
	surveyed     columns
	seeds        []uint64
	levels       [grid.MaxLines][]uint64 // by height above the leaves
	black, white []uint64                // the tables
	tallies      []uint32                // blockSweep's tables; zero between leaves
	releases     map[*[]uint64]func()    // of the reserved buffers
	filled       []bool                  // by unit: whether black's table has its line
}

// newKernel reserves what n=28 needs. Larger buffers move to the heap.
func newKernel(engines []entry, b budget) *Kernel {
	const whiteBytes = 16 << 20
	w := &workspace{budget: b, releases: map[*[]uint64]func(){}}
	w.reserveBuffers()
	w.reserve(&w.white, whiteBytes/8)
	tallies, _ := reserve(w, b.blackBytes/8/4)
	w.tallies = asCounts[uint32](&tallies, b.blackBytes/4/4)
	return &Kernel{workspace: w, engines: engines, checked: map[tile.Known]bool{}}
}

// Count is the weighted solutions of a tile.
func (k *Kernel) Count(t tile.Tile, stop tile.Stopper) tile.Uint128 {
	defer runtime.KeepAlive(k.workspace) // its buffers go with it
	t, possible := t.WithoutCrowded()
	if !possible {
		return tile.Uint128{}
	}
	k.stop = stop
	for _, e := range k.engines {
		if e.takes(t) && (e.suits == nil || e.suits(t)) {
			if total, exact := e.count(k.workspace, t); exact {
				return total
			}
		}
	}
	return plain.Count(t, stop) // only small boards have tiles with too few rows for any engine
}

// inParts counts a tile, in halves if black's table would not fit.
func inParts(t tile.Tile, fits func(tile.Tile) bool, count func(tile.Tile) (tile.Uint128, bool)) (total tile.Uint128, exact bool) {
	if fits(t) || len(t.EvenRows)*len(t.OddRows) == 1 {
		return count(t)
	}
	for _, half := range t.Halves() {
		sum, exact := inParts(half, fits, count)
		if !exact {
			return total, false
		}
		total = total.Plus(sum)
	}
	return total, true
}

// asCounts views a buffer as so many counts, without keeping its contents.
func asCounts[C uint8 | uint16 | uint32 | uint64](buffer *[]uint64, size int) []C {
	*buffer = resized(*buffer, (size*int(unsafe.Sizeof(C(0)))+7)/8)
	return unsafe.Slice((*C)(unsafe.Pointer(&(*buffer)[0])), size)
}

func resized[T uint64 | uint32 | int32 | bool](buffer []T, size int) []T {
	return slices.Grow(buffer[:0], size)[:size]
}
