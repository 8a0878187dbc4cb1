package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// scene is what goes on around the runs.
type scene struct {
	db        *store.DB
	runs      []model.Run     // the open ones
	processes []model.Process // the live ones
	backlogs  map[int64]model.Backlog
	now       time.Time
	readOnly  bool
}

func survey(ctx context.Context, db *store.DB) (scene, error) {
	runs, err := db.OpenRuns(ctx)
	if err != nil {
		return scene{}, err
	}
	processes, err := db.Processes(ctx)
	if err != nil {
		return scene{}, err
	}
	s := scene{db: db, runs: runs, processes: slices.DeleteFunc(processes, func(p model.Process) bool { return !p.Live })}
	if s.backlogs, err = db.Backlogs(ctx); err != nil {
		return s, err
	}
	if s.readOnly, err = db.RefusesWrites(ctx); err != nil {
		return s, err
	}
	s.now, err = db.Now(ctx)
	return s, err
}

func (s scene) report(ctx context.Context, standing coordinator.Standing) (Run, error) {
	r, run := Summarize(standing), standing.Run
	backlog := s.backlogs[run.ID]
	r.TasksRunning, r.Stalled = backlog.Running, s.stalled(run)
	for _, p := range s.processes {
		if p.Lapsed && run.Mode == model.Queued && !slices.Contains(r.Lapsed, p.Host) {
			r.Lapsed = append(r.Lapsed, p.Host)
		}
	}
	if run.Mode == model.Local {
		// A local count claims tasks ahead of its threads, and a killed one leaves its claims behind.
		r.TasksRunning = min(r.TasksRunning, s.localThreads(run))
	}
	if r.Stalled == "" && run.State == model.Running && backlog.Failing > 0 {
		failing, err := s.db.FailingJobs(ctx, run.ID, 1)
		if err != nil {
			return r, err
		}
		if len(failing) > 0 && failing[0].Failures > 1 {
			job := failing[0]
			r.Stalled = fmt.Sprintf("task %d keeps failing (%d times, last on %s): %s", job.Task, job.Failures, job.FailedOn, job.Failure)
		}
	}
	if run.State == model.Running {
		// Without the plan, which a newer build may have made, there is no telling how long a task takes.
		if plan, err := s.db.Plan(run); err == nil {
			s.explainSilence(&r, run, plan)
			r.SecondsLeft = cmp.Or(r.SecondsLeft, GuessSecondsLeft(run, plan, s.threads(run), s.kernels(run)...))
		}
	}
	if r.Stalled != "" {
		r.SecondsLeft = 0
	}
	return r, nil
}

// explainSilence catches a stall of any cause that the others miss.
func (s scene) explainSilence(r *Run, run model.Run, plan *search.Plan) {
	silence, tooLong := rules.Silence(run, plan, r.RecountsDue > 0 || run.Redundancy > 0, s.now)
	if r.SilentSeconds, r.Overdue = silence.Seconds(), tooLong; r.Stalled != "" || !tooLong {
		return
	}
	cause := "the workers take no tasks; look at their logs and the scheduler's"
	if r.TasksRunning > 0 {
		cause = Quantity(r.TasksRunning, "task") + " under way, for far longer than usual; look at nqueens workers"
	}
	r.Stalled = fmt.Sprintf("no subtotal since %s: %s", s.now.Add(-silence).Format(time.DateTime+" MST"), cause)
}

// threads is how many may work on a run.
func (s scene) threads(run model.Run) (threads int64) {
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
func (s scene) kernels(run model.Run) (kernels []search.Kernel) {
	for _, p := range s.processes {
		if run.CountedBy(p) {
			kernels = append(kernels, p.Kernel)
		}
	}
	return kernels
}

func (s scene) localThreads(run model.Run) (threads int64) {
	for _, p := range s.processes {
		if p.Role == model.RoleLocal && p.Run == run.ID {
			threads += int64(max(p.Threads, 1))
		}
	}
	return threads
}

func (s scene) stalled(run model.Run) string {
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

func (s scene) stalledInCluster(run model.Run) string {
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

func (s scene) lackOfScheduler(run model.Run) string {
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

func (s scene) lackOfWorkers(run model.Run) string {
	switch c := candidates(s.processes); {
	case !c.keep(func(p model.Process) bool { return p.Role == model.RoleWorker }):
		return "no workers are running (start nqueens worker)"
	case !c.keep(func(p model.Process) bool { return !p.Distrusted }):
		return "every worker is on a distrusted host (add another, or see nqueens workers trust)"
	case !c.keep(func(p model.Process) bool { return p.PlanVersion >= run.Spec.Version }):
		return fmt.Sprintf("no worker knows plan version %d (upgrade them)", run.Spec.Version)
	case !c.keep(func(p model.Process) bool { return p.Finding == "" }):
		return fmt.Sprintf("no worker is doing any work; the one on %s %s", c[0].Host, explainFinding(c[0].Finding))
	}
	return ""
}
