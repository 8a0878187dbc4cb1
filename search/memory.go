package search

import "github.com/nqueens/nqueens/search/internal/method"

// Memory is the most that one solver takes, in megabytes.
type Memory struct {
	Resident int64
	// Space is address space, which a vector kernel reserves whatever the board.
	Space int64
}

// CardMegabytes is what a process takes of the machine's own memory for each card that it opens.
const CardMegabytes = 500

// largeBoard covers the default plan of every empty board.
var largeBoard = method.Needs{Cards: true, Megabytes: 400}

// Memory is what a solver of a kernel needs for the plan's tasks.
func (p *Plan) Memory(kernel Kernel) (most Memory) {
	for _, part := range p.parts {
		its := kernel.memory(part.split.Needs())
		most = Memory{max(most.Resident, its.Resident), max(most.Space, its.Space)}
	}
	return most
}

// UsualMemory is what to allow a solver whose plans are not yet known. Only large half-turn counts need more.
func (k Kernel) UsualMemory() Memory { return k.memory(largeBoard) }

func (k Kernel) memory(needs method.Needs) Memory {
	const reserved, fitsReserve, portable, besideACard = 240, 200, 50, 16
	resident := needs.Megabytes
	switch row, _ := k.row(); {
	case row.onCard && needs.Cards:
		resident = besideACard
	case row.onCard, k == Auto, k == "":
		return fastestKernel().memory(needs)
	case row.vectors == nil:
		return Memory{min(resident, portable), min(resident, portable)}
	}
	// What outgrows the reserve moves, and leaves its old place unused.
	return Memory{resident, reserved + 2*max(resident-fitsReserve, 0)}
}

// AllowMemory says, before its first task, how many megabytes the solver may have to itself. It takes
// what [Plan.Memory] says in any case, but the largest half-turn counts are faster with gigabytes more.
func (s *Solver) AllowMemory(megabytes int64) {
	if s.thread.Vectors != nil {
		s.thread.Vectors.Allow(uint64(max(megabytes, 0)) << 20)
	}
}
