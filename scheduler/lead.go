package scheduler

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	// setbackLasts is how long a scheduler that has given way leaves the lead to another.
	setbackLasts = 30 * time.Second
	slowPass     = 20 * time.Second
)

// setbacks is what a scheduler admits to in its heartbeat, so that another can take the lead and status can say why.
type setbacks struct {
	mu        sync.Mutex
	passBegan time.Time // zero between passes
	last      setback
}

type setback struct {
	err error
	run int64 // 0 if it is not about one run
	at  time.Time
}

func (s *setbacks) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.passBegan = time.Now()
}

// end takes in a pass. Only one in the lead shows that a setback is over.
func (s *setbacks) end(met setback, leading bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.passBegan = (time.Time{}); met.err != nil || leading {
		s.last, s.last.at = met, time.Now()
	}
}

func (s *setbacks) admit() (trouble string, run int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !s.passBegan.IsZero() && time.Since(s.passBegan) > slowPass:
		return fmt.Sprintf("the database in time: one step has taken over %v, as the final sum of a large run may", slowPass), 0
	case s.last.err != nil && time.Since(s.last.at) < setbackLasts:
		return s.last.err.Error(), s.last.run
	}
	return "", 0
}

func (s *Scheduler) lead(processes []model.Process) bool {
	leading := leader(processes, s.self.ID) == s.self.ID
	if leading != s.leading {
		s.log.Info("scheduler changed role", "leading", leading)
		s.leading, s.shares, s.watch = leading, shares{}, newWatch()
	}
	return leading
}

// leader is the ID of the scheduler that should act. The processes come oldest first.
// Even one without Redis will do, since it can still sum and finish runs.
func leader(processes []model.Process, self string) string {
	rank := func(good bool) int {
		if good {
			return 1
		}
		return 0
	}
	sound := func(p model.Process) int { return rank(p.Trouble == "") }
	able := func(p model.Process) int { return rank(p.Trouble == "" || p.Run != 0) }
	var best model.Process
	for _, p := range processes {
		better := cmp.Or(able(p)-able(best), sound(p)-sound(best)) > 0
		if p.Role == model.RoleScheduler && (p.Live || p.ID == self) && (best.ID == "" || better) {
			best = p
		}
	}
	return best.ID
}
