package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// Stop pauses or cancels a run.
func Stop(run model.Run, state model.State) (model.Run, error) {
	if run.State == model.Done {
		return run, fmt.Errorf("run %d is already done", run.ID)
	}
	if run.State == model.Failed {
		run.Rewind(0)
	}
	run.State, run.Failure, run.StuckAmong, run.Importing = state, "", nil, false
	return run, nil
}

// Resume sets a run going in the given mode. One that is done only changes its mode.
func Resume(run model.Run, mode model.Mode, now time.Time) model.Run {
	run.Mode = mode
	if run.State == model.Done {
		return run
	}
	run.Progress.ResumedAt, run.Progress.SecondsLeft = now, 0
	if run.State == model.Failed {
		run.Rewind(0)
	}
	run.State, run.Failure, run.StuckAmong, run.Importing = model.Running, "", nil, false
	return run
}

// Fail stops a running run. If another host could help it on, stuckAmong is those that cannot.
func Fail(run model.Run, reason string, stuckAmong []string) model.Run {
	if run.State == model.Running {
		run.State, run.Failure, run.StuckAmong = model.Failed, reason, stuckAmong
	}
	return run
}

// Reopen takes back the total of a run that was done.
func Reopen(run model.Run) model.Run {
	if run.State == model.Done {
		run.FormerTotal = Claimed(run)
		run.State, run.Total, run.TotalChecksum, run.FinishedAt = model.Running, nil, "", time.Time{}
	}
	return run
}

// Disown is for a run that has lost answers to a distrust. Its former total speaks against another run's
// while any subtotal of it is left, since the fault may lie elsewhere.
func Disown(run model.Run, host string) model.Run {
	if run.Progress.TasksDone == 0 {
		run.FormerTotal = nil
	}
	if run.State != model.Done {
		run.Distrusted = withName(slices.Clip(run.Distrusted), host)
	}
	return run
}

// Question takes in totals that other runs of the problem had. A finished run with another must answer them.
func Question(run model.Run, rivals []string) model.Run {
	for _, rival := range rivals {
		if !slices.Contains(run.Rivals, rival) {
			if run.Total != nil && run.Total.String() != rival {
				run = Reopen(run)
			}
			run.Rivals = append(slices.Clip(run.Rivals), rival)
		}
	}
	return run
}

// Revive takes in news from outside a run: an answer that no job asked for, or a change of
// trust. If the run failed for want of another host, it goes on.
func Revive(run model.Run) model.Run {
	if run.State == model.Failed && run.StuckAmong != nil {
		run.State, run.Failure, run.StuckAmong = model.Running, "", nil
		run.Rewind(0)
	}
	run.Reviewed = false
	return run
}

// Reconsider reopens the run if the gate has shut on its total, and revives it if a new host has come.
func (s Situation) Reconsider(shares []model.Share) model.Run {
	if s.Gate(false, shares, nil).Doubt != NoDoubt {
		return Reopen(s.Run)
	}
	if s.Run.StuckAmong != nil && slices.ContainsFunc(s.Live, func(p model.Process) bool { return !slices.Contains(s.Run.StuckAmong, p.Host) }) {
		return Revive(s.Run)
	}
	return s.Run
}

// EndRecheck is for a run whose sums have come to fit. The recounts still due lapse.
func EndRecheck(run model.Run) model.Run {
	run.Rechecking = false
	return Revive(run)
}

// MayEnd reports whether a run with no open job is worth a review: the cursor has passed every
// task, or every task has a subtotal and no review has found fault with that.
func MayEnd(run model.Run) bool {
	return run.State == model.Running && (run.Unsent() == 0 || run.Progress.TasksDone == run.Tasks() && !run.Reviewed)
}
