// Package stall finds out why a run is not moving, and what to do about it.
package stall

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// Scene is what goes on around the runs.
type Scene struct {
	db        *store.DB
	runs      []model.Run     // the open ones
	processes []model.Process // the live ones
	backlogs  map[int64]model.Backlog
	now       time.Time
	readOnly  bool
}

// Survey reads the scene.
func Survey(ctx context.Context, db *store.DB) (Scene, error) {
	runs, err := db.OpenRuns(ctx)
	if err != nil {
		return Scene{}, err
	}
	processes, err := db.Processes(ctx)
	if err != nil {
		return Scene{}, err
	}
	s := Scene{db: db, runs: runs, processes: slices.DeleteFunc(processes, func(p model.Process) bool { return !p.Live })}
	if s.backlogs, err = db.Backlogs(ctx); err != nil {
		return s, err
	}
	if s.readOnly, err = db.RefusesWrites(ctx); err != nil {
		return s, err
	}
	s.now, err = db.Now(ctx)
	return s, err
}

// Diagnosis is how a run is getting on.
type Diagnosis struct {
	// Reason is empty if the run is moving, or done.
	Reason       string
	TasksRunning int64
	// Silence is how long a running run has had no new subtotal. Overdue means that this is too long, for any reason.
	Silence time.Duration
	Overdue bool
	// Lapsed lists the hosts at work that have let a loan run out.
	Lapsed []string
	// Threads and Kernels are those that may work on it.
	Threads int64
	Kernels []search.Kernel
}

// Diagnose looks at one run. recounting means that some of its tasks are to be counted again, which may be slow.
func (s Scene) Diagnose(ctx context.Context, run model.Run, recounting bool) (Diagnosis, error) {
	backlog := s.backlogs[run.ID]
	d := Diagnosis{Reason: s.stalled(run), TasksRunning: backlog.Running, Threads: s.threads(run), Kernels: s.kernels(run)}
	for _, p := range s.processes {
		if p.Lapsed && run.Mode == model.Queued && !slices.Contains(d.Lapsed, p.Host) {
			d.Lapsed = append(d.Lapsed, p.Host)
		}
	}
	if run.Mode == model.Local {
		// A local count claims tasks ahead of its threads, and a killed one leaves its claims behind.
		d.TasksRunning = min(d.TasksRunning, d.Threads)
	}
	if run.State != model.Running {
		return d, nil
	}
	if d.Reason == "" && backlog.Failing > 0 {
		failing, err := s.db.FailingJobs(ctx, run.ID, 1)
		if err != nil {
			return d, err
		}
		if len(failing) > 0 && failing[0].Failures > 1 {
			job := failing[0]
			d.Reason = fmt.Sprintf("task %d keeps failing (%d times, last on %s): %s", job.Task, job.Failures, job.FailedOn, job.Failure)
		}
	}
	// Without the plan, which a newer build may have made, there is no telling how long a task takes.
	if plan, err := s.db.Plan(run); err == nil {
		if d.Silence, d.Overdue = rules.Silence(run, plan, recounting, s.now); d.Overdue && d.Reason == "" {
			d.Reason = s.explainSilence(d)
		}
	}
	return d, nil
}

// explainSilence is for a stall of any cause that the others miss.
func (s Scene) explainSilence(d Diagnosis) string {
	cause := "the workers take no tasks; look at their logs and the scheduler's"
	if d.TasksRunning > 0 {
		cause = wording.Quantity(d.TasksRunning, "task") + " under way, for far longer than usual; look at nqueens workers"
	}
	return fmt.Sprintf("no subtotal since %s: %s", s.now.Add(-d.Silence).Format(time.DateTime+" MST"), cause)
}

// threads is how many may work on a run.
func (s Scene) threads(run model.Run) (threads int64) {
	if run.Mode == model.Local {
		return s.localThreads(run)
	}
	for _, p := range s.processes {
		if p.Role == model.RoleWorker {
			threads += int64(p.Threads)
		}
	}
	return threads
}

// kernels is those of the processes that count a run.
func (s Scene) kernels(run model.Run) (kernels []search.Kernel) {
	for _, p := range s.processes {
		if run.CountedBy(p) {
			kernels = append(kernels, p.Kernel)
		}
	}
	return kernels
}

func (s Scene) localThreads(run model.Run) (threads int64) {
	for _, p := range s.processes {
		if p.Role == model.RoleLocal && p.Run == run.ID {
			threads += int64(max(p.Threads, 1))
		}
	}
	return threads
}

func (s Scene) stalled(run model.Run) string {
	resume := fmt.Sprintf("go on with nqueens resume %d", run.ID)
	switch {
	case run.State == model.Done:
		return ""
	case run.State == model.Failed && run.StuckAmong != nil && run.Mode == model.Queued:
		return "failed: " + run.Failure + "; it then goes on by itself"
	case run.State == model.Failed:
		return "failed: " + run.Failure + "; then " + resume
	case run.State != model.Running:
		return string(run.State) + "; " + resume
	case s.readOnly && len(s.processes) == 0:
		return "the database is read-only, so no process can work on it; if this is a standby, ask the primary"
	case run.Mode == model.Queued:
		return s.stalledInCluster(run)
	case s.localThreads(run) == 0:
		return "no process is counting it; " + resume
	}
	return ""
}

func (s Scene) stalledInCluster(run model.Run) string {
	reasons := slices.DeleteFunc([]string{s.lackOfScheduler(run), s.lackOfWorkers(run)}, func(reason string) bool { return reason == "" })
	if len(reasons) == 0 && s.backlogs[run.ID].Running == 0 {
		for _, other := range s.runs {
			if other.Mode == model.Queued && other.State == model.Running && other.Priority > run.Priority {
				return fmt.Sprintf("waiting behind run %d, which has a higher priority", other.ID)
			}
		}
	}
	return strings.Join(reasons, "; ")
}

// candidates is the processes that are still in question, and keep narrows them down.
type candidates []model.Process

func (c *candidates) keep(suits func(model.Process) bool) (anyLeft bool) {
	kept := slices.DeleteFunc(slices.Clone(*c), func(p model.Process) bool { return !suits(p) })
	if len(kept) > 0 {
		*c = kept
	}
	return len(kept) > 0
}

func (s Scene) lackOfScheduler(run model.Run) string {
	switch c := candidates(s.processes); {
	case !c.keep(func(p model.Process) bool { return p.Role == model.RoleScheduler }):
		return "no scheduler is running (start nqueens scheduler)"
	case !c.keep(func(p model.Process) bool { return p.PlanVersion >= run.Spec.Version }):
		return fmt.Sprintf("no scheduler knows plan version %d (upgrade it)", run.Spec.Version)
	case !c.keep(func(p model.Process) bool { return p.Trouble == "" || p.Run != 0 && p.Run != run.ID }):
		if c[0].Run != 0 {
			return "the scheduler cannot work on it: " + c[0].Trouble
		}
		return "the scheduler cannot use " + c[0].Trouble
	}
	return ""
}

func (s Scene) lackOfWorkers(run model.Run) string {
	switch c := candidates(s.processes); {
	case !c.keep(func(p model.Process) bool { return p.Role == model.RoleWorker }):
		return "no workers are running (start nqueens worker)"
	case !c.keep(func(p model.Process) bool { return !p.Distrusted }):
		return "every worker is on a distrusted host (add another, or see nqueens workers trust)"
	case !c.keep(func(p model.Process) bool { return p.PlanVersion >= run.Spec.Version }):
		return fmt.Sprintf("no worker knows plan version %d (upgrade them)", run.Spec.Version)
	case !c.keep(func(p model.Process) bool { return p.Finding == "" }):
		return fmt.Sprintf("no worker is doing any work; the one on %s %s", c[0].Host, Explain(c[0].Finding))
	}
	return ""
}

// Explain says what a finding means for a worker, and what to do.
func Explain(finding model.Finding) string {
	if finding == model.OffQueue {
		return "is not connected to the scheduler's Redis; check its network, and its Redis URL down to the database number"
	}
	return "has kept a task far too long and finished none since, so it is hung or very slow; restart it"
}
