package report

import (
	"context"
	"time"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// WorkerState says whether a worker can be given tasks.
type WorkerState string

// The states of a worker.
const (
	Live       WorkerState = "live"
	Lost       WorkerState = "lost" // its heartbeat has stopped
	Distrusted WorkerState = "distrusted"
)

// Worker is a cluster's worker, or a process that counts a local run.
type Worker struct {
	ID          string        `json:"id"`
	Host        string        `json:"host"`
	PID         int           `json:"pid"`
	Local       bool          `json:"local"`
	State       WorkerState   `json:"state"`
	Kernel      search.Kernel `json:"kernel"`
	Threads     int           `json:"threads"`
	Build       string        `json:"build"`
	PlanVersion int           `json:"plan_version"`
	TasksDone   int64         `json:"tasks_done"`
	Rate        float64       `json:"tasks_per_second"`
	StartedAt   time.Time     `json:"started_at"`
	LastSeen    time.Time     `json:"last_seen"`
}

// Cluster is who is at work on a database.
type Cluster struct {
	Workers    []Worker // oldest first; never nil
	Schedulers int      // live ones
}

// Workers reports the live and the recently lost workers.
func Workers(ctx context.Context, st *store.Store) (Cluster, error) {
	cluster := Cluster{Workers: []Worker{}}
	processes, err := st.Processes(ctx)
	for _, p := range processes {
		if p.Role == store.RoleScheduler {
			if p.Live {
				cluster.Schedulers++
			}
			continue
		}
		w := Worker{
			ID: p.ID, Host: p.Host, PID: p.PID, Local: p.Role == store.RoleLocal, State: Live, Kernel: p.Kernel, Threads: p.Threads,
			Build: p.Build, PlanVersion: p.PlanVersion, TasksDone: p.TasksDone, Rate: Round(p.Rate), StartedAt: p.StartedAt, LastSeen: p.SeenAt,
		}
		if !p.Live {
			w.State, w.Rate = Lost, 0
		} else if p.Distrusted && !w.Local {
			w.State = Distrusted
		}
		cluster.Workers = append(cluster.Workers, w)
	}
	return cluster, err
}
