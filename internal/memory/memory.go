// Package memory works out how many solving threads fit under a process's memory limits.
package memory

import (
	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/nqueens/nqueens/search"
)

// Sizes are in megabytes.
const (
	megabyte = 1 << 20
	// base is what the program needs besides its solvers, and spareSpace the address space that its heap may still take.
	base, spareSpace = 50, 200
	// A vector kernel reserves its address space whatever the board.
	reserved = 240
	usual    = 200
)

// Limits are in megabytes, and 0 where there is none.
type Limits struct {
	Resident int64 // the control group's
	// Space is the limit on address space, of which SpaceUsed is taken already.
	Space, SpaceUsed int64
}

// Read gives this process's limits.
func Read() Limits {
	var l Limits
	if bytes, err := memlimit.FromCgroup(); err == nil {
		l.Resident = int64(bytes / megabyte)
	}
	l.Space, l.SpaceUsed = addressSpace()
	return l
}

// Room is how many threads fit under the tightest limit.
type Room struct {
	Threads          int
	Limit, PerThread int64
	// OfSpace means that the limit is on address space, which binds even if every board is small.
	OfSpace bool
}

// Fit reports false if there is no limit. A nil spec stands for any board. Each thread may use so many vector kernels.
func (l Limits) Fit(spec *search.Spec, vectorKernels int) (room Room, limited bool) {
	each := resident(spec)
	if l.Resident > 0 {
		room, limited = Room{Threads: int(max(l.Resident-base, 0) / each), Limit: l.Resident, PerThread: each}, true
	}
	if vectorKernels > 0 {
		// What outgrows the reserve moves to the heap, and leaves its old place unused.
		each = int64(vectorKernels)*reserved + 2*max(each-usual, 0)
	}
	if threads := int(max(l.Space-l.SpaceUsed-spareSpace, 0) / each); l.Space > 0 && (!limited || threads <= room.Threads) {
		room, limited = Room{threads, l.Space, each, true}, true
	}
	return room, limited
}

// Own is how much of a room's limit goes to the program besides its threads.
func (l Limits) Own(room Room) int64 {
	if room.OfSpace {
		return l.SpaceUsed + spareSpace
	}
	return base
}

// resident is the most that a thread uses, rounded up from the peaks in docs/performance.md.
func resident(spec *search.Spec) int64 {
	const little, widest, folded = 8, 300, 700
	if spec == nil {
		return usual
	}
	switch n := spec.N; {
	case spec.Method != search.Parity || spec.Kind == search.QuarterTurn:
		return little
	case spec.Kind == search.HalfTurn && n < 32, n < 18:
		return 2 * little
	case spec.Kind == search.HalfTurn && n >= 38 && n%2 == 0:
		return folded
	case spec.Kind != search.HalfTurn && n > 30:
		return widest
	case n < 23:
		return usual / 4
	case n < 26:
		return usual * 3 / 4
	}
	return usual
}
