package memory

import (
	"fmt"

	"github.com/nqueens/nqueens/search"
)

// Share is the limits as so many threads divide them. Its zero value admits every plan, and offers nothing extra.
type Share struct {
	Limits
	Solvers
	Threads int
}

// Admit refuses a plan that would run out of address space, which a Go program does not survive.
func (s Share) Admit(plan *search.Plan) error {
	if s.Space == 0 {
		return nil
	}
	if room := s.spaceFor(s.each(plan)); room.Threads < s.Threads {
		return fmt.Errorf("for %s, %s; raise it, or use fewer threads", plan.Spec(), room)
	}
	return nil
}

// Ceiling is the room that no more threads can work in, and false if there is none. For a nil plan, which is
// not yet known and may be small, only the address space that every kernel reserves is certain.
func (s Share) Ceiling(plan *search.Plan) (room Room, certain bool) {
	if plan != nil {
		return s.Fit(s.Solvers, plan)
	}
	smallest, _ := search.NewPlan(search.Spec{Problem: search.Problem{N: 1}}) // a valid spec
	return s.spaceFor(s.each(smallest)), s.Space > 0
}

// Megabytes is what a thread may have to itself. The memory is divided among the cores or, if there are more
// of them, the threads. Cores that this process may not use count too: others will.
// It is 0 under a limit on address space, which leaves no room for buffers that may go unused.
func (s Share) Megabytes() int64 {
	if s.Space > 0 {
		return 0
	}
	threads := max(s.Threads, s.OwnCores, 1)
	share := s.Machine / int64(max(threads, s.MachineCores))
	if s.Resident > 0 {
		share = min(share, s.Resident/int64(threads))
	}
	return share
}
