// Package worker is a worker's one loop: take a job, solve it, report the answer. It sees only a Source.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/big"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/internal/memory"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// DefaultHeartbeat is how often a worker says that it is alive.
const DefaultHeartbeat = 5 * time.Second

// Solver is what one thread computes with. A *search.Solver is one.
type Solver interface {
	Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error)
	Kernel(plan *search.Plan, task int64) search.Kernel
	SelfCheck(ctx context.Context) error
	CardTime() time.Duration
	CardModel() string
}

// Config holds a worker's settings. Each may be left zero.
type Config struct {
	Host      string        // stored with each subtotal; by default the machine's name
	Threads   int           // by default one for each core
	Kernel    search.Kernel // by default the fastest
	Cards     *search.Cards // for a kernel that runs on cards; by default all
	Memory    memory.Share  // what the threads may take; by default what each plan needs
	Heartbeat time.Duration
	// For and IdleLimit, if not 0, have the worker drain after working that long, or going that long without a job.
	For, IdleLimit time.Duration
	Log            *slog.Logger
	// NewSolver makes each thread's solvers; by default SearchSolver does.
	NewSolver func(search.Kernel) (Solver, error)
	// OnTask is called, from any goroutine, when a solver has finished a task or failed on it.
	OnTask func(cpu time.Duration, err error)
	// OnOutage is called, from any goroutine, when a Source starts to wait for a server.
	OnOutage func(error)
}

// SearchSolver makes a solver of a kernel, on the configured cards if it needs any.
func (c Config) SearchSolver(kernel search.Kernel) (solver *search.Solver, err error) {
	if kernel.OnCard() && c.Cards != nil {
		solver = c.Cards.NewSolver()
	} else if solver, err = search.NewSolver(kernel); err != nil {
		return nil, err
	}
	solver.AllowMemory(c.Memory.Megabytes())
	return solver, nil
}

// Worker is a set of threads. It works for one Source at a time.
type Worker struct {
	// Config has its defaults filled in, except that Kernel stays Auto if none was chosen.
	Config
	// Boot identifies the running kernel, which a machine's containers share. It is empty if a Host was given.
	Boot    string
	kernel  search.Kernel
	build   string
	threads []thread
	health  atomic.Pointer[error]
}

// New makes a worker, after checking its kernel against known answers.
func New(ctx context.Context, config Config) (*Worker, error) {
	if config.Threads < 0 || config.Heartbeat < 0 {
		return nil, fmt.Errorf("a worker cannot have %d threads and a heartbeat of %v", config.Threads, config.Heartbeat)
	}
	machine := model.NewProcess(model.RoleWorker)
	var boot string
	if config.Host == "" {
		config.Host, boot = machine.Host, bootID()
	}
	config.Threads = cmp.Or(config.Threads, runtime.GOMAXPROCS(0))
	config.Heartbeat = cmp.Or(config.Heartbeat, DefaultHeartbeat)
	config.Kernel = cmp.Or(config.Kernel, search.Auto)
	config.Log = logging.Throttled(config.Log)
	if config.NewSolver == nil {
		config.NewSolver = func(kernel search.Kernel) (Solver, error) { return config.SearchSolver(kernel) }
	}
	w := &Worker{Config: config, Boot: boot, kernel: config.Kernel, build: machine.Build, threads: make([]thread, config.Threads)}
	if w.kernel == search.Auto {
		w.kernel = search.Kernels()[0]
	}
	for i := range w.threads {
		w.threads[i] = thread{}
	}
	if _, err := w.solver(ctx, w.threads[0], w.kernel); err != nil {
		return nil, err
	}
	return w, nil
}

// Describe gives the worker a new identity for a Source to go by.
func (w *Worker) Describe(role model.Role, runID int64) model.Process {
	self := model.NewProcess(role)
	self.Run, self.Host, self.Kernel, self.Threads = runID, w.Host, w.kernel, w.Threads
	return self
}

// Health is nil unless the worker's last heartbeat failed.
func (w *Worker) Health() error {
	if err := w.health.Load(); err != nil {
		return *err
	}
	return nil
}

// bootID is empty on a system that has none.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}
