package report

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/stall"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// WorkerState says whether a worker can be given tasks.
type WorkerState string

// The states of a worker.
const (
	Live       WorkerState = "live"
	Lost       WorkerState = "lost" // its heartbeat has stopped
	Idle       WorkerState = "idle" // it has a token, and neither asks for tasks nor answers them in time
	Distrusted WorkerState = "distrusted"
	Draining   WorkerState = "draining" // it is finishing its last tasks
	Faulty     WorkerState = "faulty"   // it beats, but does no work
)

// Worker is a cluster's worker, or a process that counts a local run.
type Worker struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	// Token means that it works through a gateway. Unless the token is Own, the host is its name, and Machine only a label.
	Machine string `json:"machine"`
	Token   bool   `json:"token"`
	Own     bool   `json:"own,omitempty"`
	// Lapsed means that its host has let a loan run out, and is not waited for.
	Lapsed bool        `json:"lapsed,omitempty"`
	PID    int         `json:"pid"`
	Local  bool        `json:"local"`
	State  WorkerState `json:"state"`
	// Trouble says what is wrong with a faulty worker.
	Trouble string `json:"trouble,omitempty"`
	// Suspect means that its host has lost a dispute.
	Suspect     bool          `json:"suspect"`
	Kernel      search.Kernel `json:"kernel"`
	Threads     int           `json:"threads"`
	Build       string        `json:"build"`
	PlanVersion int           `json:"plan_version"`
	TasksDone   int64         `json:"tasks_done"`
	Rate        float64       `json:"tasks_per_second"`
	StartedAt   time.Time     `json:"started_at"`
	LastSeen    time.Time     `json:"last_seen"`
	// SilentSeconds is the time since then, by the database's clock.
	SilentSeconds float64 `json:"-"`
}

// MachineDiffers reports whether the host's name leaves out the machine's, which tells a host's containers apart.
func (w Worker) MachineDiffers() bool {
	return w.Machine != "" && !strings.HasSuffix("/"+w.Host, "/"+w.Machine)
}

// Cluster is who is at work on a database.
type Cluster struct {
	Workers                      []Worker // oldest first; never nil
	Schedulers                   int      // live ones
	Suspects, Distrusted, Lapsed []string // hosts
}

// Workers reports the live and the recently lost workers.
func Workers(ctx context.Context, db *store.DB) (Cluster, error) {
	cluster := Cluster{Workers: []Worker{}}
	company, companyErr := db.Company(ctx)
	now, err := db.Now(ctx)
	for _, suspect := range company.Suspects {
		if suspect.OnlyIn == "" {
			cluster.Suspects = append(cluster.Suspects, suspect.Host)
		}
	}
	for _, bar := range company.Bars {
		cluster.Distrusted = append(cluster.Distrusted, bar.Host)
	}
	for _, p := range company.Processes {
		if p.Role == model.RoleScheduler {
			if p.Live {
				cluster.Schedulers++
			}
			continue
		}
		if p.Live && p.Lapsed && !slices.Contains(cluster.Lapsed, p.Host) {
			cluster.Lapsed = append(cluster.Lapsed, p.Host)
		}
		w := Worker{
			ID: p.ID, Host: p.Host, Machine: p.Machine, Token: p.Token != "", Own: p.Own, Lapsed: p.Lapsed, PID: p.PID, Local: p.Role != model.RoleWorker, State: Live, Kernel: p.Kernel, Threads: p.Threads,
			Build: p.Build, PlanVersion: p.PlanVersion, TasksDone: p.TasksDone, Rate: Round(p.Rate), StartedAt: p.StartedAt, LastSeen: p.SeenAt,
			SilentSeconds: now.Sub(p.SeenAt).Abs().Seconds(),
		}
		if w.Suspect = slices.Contains(cluster.Suspects, p.Host); !p.Live {
			w.State, w.Rate = Lost, 0
		} else if p.Distrusted && !w.Local {
			w.State = Distrusted
		} else if p.Finding != "" {
			w.State, w.Trouble = Faulty, stall.Explain(p.Finding)
		} else if p.Draining {
			w.State = Draining
		} else if p.Idle {
			w.State = Idle
		}
		cluster.Workers = append(cluster.Workers, w)
	}
	return cluster, cmp.Or(companyErr, err)
}
