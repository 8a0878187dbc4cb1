// Package memory reads a process's memory limits, and works out how many solving threads fit under them.
package memory

import (
	"fmt"

	"github.com/nqueens/nqueens/search"
)

// base is what the program needs besides its solvers, and spareSpace the address space that its heap may still take.
const base, spareSpace = 50, 200

// Limits are in megabytes, and 0 where there is none.
type Limits struct {
	Resident int64 // the control group's
	// Space is the limit on address space, of which SpaceUsed is taken already.
	Space, SpaceUsed int64
	// Machine is shared by MachineCores, of which this process may use OwnCores.
	Machine                int64
	MachineCores, OwnCores int
}

// Solvers is what a process solves with.
type Solvers struct {
	Kernel search.Kernel
	Cards  int
	// Recounts means that a thread may use the processor's other kernels too.
	Recounts bool
}

// each is what one thread needs. A nil plan stands for one that is not yet known.
func (s Solvers) each(plan *search.Plan) search.Memory {
	needs := search.Kernel.UsualMemory
	if plan != nil {
		needs = plan.Memory
	}
	each := needs(s.Kernel)
	if !s.Recounts {
		return each
	}
	for _, kernel := range search.Kernels() {
		if kernel != s.Kernel && (s.Kernel != search.Auto || kernel != search.Kernels()[0]) {
			each.Space += needs(kernel).Space // recounts are few, but reserve as much as any task
		}
	}
	return each
}

// Room is how many threads fit under the tightest limit.
type Room struct {
	Threads int
	// Own is how much of the limit goes to the program besides its threads.
	Limit, PerThread, Own int64
	// OfSpace means that the limit is on address space.
	OfSpace bool
}

// Fit reports false if there is no limit. A nil plan stands for one that is not yet known.
func (l Limits) Fit(s Solvers, plan *search.Plan) (room Room, limited bool) {
	each := s.each(plan)
	if limited = l.Resident > 0; limited {
		room = newRoom(l.Resident, each.Resident, base+int64(s.Cards)*search.CardMegabytes)
	}
	if space := l.spaceFor(each); l.Space > 0 && (!limited || space.Threads <= room.Threads) {
		return space, true
	}
	return room, limited
}

func (l Limits) spaceFor(each search.Memory) Room {
	room := newRoom(l.Space, each.Space, l.SpaceUsed+spareSpace)
	room.OfSpace = true
	return room
}

func newRoom(limit, perThread, own int64) Room {
	return Room{Threads: int(max(limit-own, 0) / perThread), Limit: limit, PerThread: perThread, Own: own}
}

func (r Room) String() string {
	limit, threads := fmt.Sprintf("the memory limit of %d MB (from a cgroup)", r.Limit), "threads"
	if r.OfSpace {
		limit = fmt.Sprintf("the limit of %d MB on memory address space (ulimit -v)", r.Limit)
	}
	if r.Threads == 1 {
		threads = "thread"
	}
	return fmt.Sprintf("%s has room for %d %s of %d MB, beside %d MB for the program itself", limit, r.Threads, threads, r.PerThread, r.Own)
}
