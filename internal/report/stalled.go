package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
)

// scene is what goes on around the runs.
type scene struct {
	db        *database.DB
	runs      []model.Run     // the open ones
	processes []model.Process // the live ones
	backlogs  map[int64]model.Backlog
}

func survey(ctx context.Context, db *database.DB) (scene, error) {
	runs, err := db.OpenRuns(ctx)
	if err != nil {
		return scene{}, err
	}
	processes, err := db.Processes(ctx)
	if err != nil {
		return scene{}, err
	}
	backlogs, err := db.Backlogs(ctx)
	return scene{db, runs, slices.DeleteFunc(processes, func(p model.Process) bool { return !p.Live }), backlogs}, err
}

func (s scene) report(ctx context.Context, standing coordinator.Standing) (Run, error) {
	r, run := Summarize(standing), standing.Run
	backlog := s.backlogs[run.ID]
	r.TasksRunning, r.Stalled = backlog.Running, s.stalled(run)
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
	if r.Stalled != "" {
		r.SecondsLeft = 0
	}
	return r, nil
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
	case run.Mode == model.Queued:
		return s.stalledInCluster(run)
	case s.localThreads(run) == 0:
		return "no process is counting it; " + resume
	}
	return ""
}

func (s scene) stalledInCluster(run model.Run) string {
	var schedulers, ableSchedulers, workers, trusted, able int
	var trouble string
	var reasons []string
	for _, p := range s.processes {
		switch p.Role {
		case model.RoleScheduler:
			if schedulers++; p.PlanVersion < run.Spec.Version {
				continue
			}
			// Any one that can use Redis is enough.
			if ableSchedulers++; ableSchedulers == 1 || p.Trouble == "" {
				trouble = p.Trouble
			}
		case model.RoleWorker:
			workers++
			if !p.Distrusted {
				trusted++
				if p.PlanVersion >= run.Spec.Version {
					able++
				}
			}
		case model.RoleLocal, model.RoleVerify:
		}
	}
	switch {
	case schedulers == 0:
		reasons = append(reasons, "no scheduler is running (start nqueens scheduler)")
	case ableSchedulers == 0:
		reasons = append(reasons, fmt.Sprintf("no scheduler knows plan version %d (upgrade it)", run.Spec.Version))
	case trouble != "":
		reasons = append(reasons, "the scheduler cannot use "+trouble)
	}
	switch {
	case workers == 0:
		reasons = append(reasons, "no workers are running (start nqueens worker)")
	case trusted == 0:
		reasons = append(reasons, "every worker is on a distrusted host (add another, or see nqueens workers trust)")
	case able == 0:
		reasons = append(reasons, fmt.Sprintf("no worker knows plan version %d (upgrade them)", run.Spec.Version))
	}
	if len(reasons) == 0 && s.backlogs[run.ID].Running == 0 {
		for _, other := range s.runs {
			if other.Mode == model.Queued && other.State == model.Running && other.Priority > run.Priority {
				return fmt.Sprintf("waiting behind run %d, which has a higher priority", other.ID)
			}
		}
	}
	return strings.Join(reasons, "; ")
}
