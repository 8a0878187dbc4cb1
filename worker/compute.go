package worker

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const (
	settleInterval = 250 * time.Millisecond
	// Each thread has about this much work claimed ahead, so that it never waits for the database.
	secondsAhead = 0.5
	mostAhead    = 4096
)

// Compute counts a local run in this process, beside any other process that
// does the same. A few times a second it calls settle, which must judge the new
// answers; it returns once that says that it is no longer running here.
func (w *Worker) Compute(ctx context.Context, run store.Run, settle func(context.Context) (store.Run, error)) error {
	plan, err := w.store.Plan(run)
	if err != nil {
		return err
	}
	return w.work(ctx, store.RoleLocal, run.ID, func(ctx context.Context, s *shift) error {
		ctx, stop := context.WithCancel(ctx)
		f := &feeder{shift: s, plan: plan, jobs: make(chan heldJob, mostAhead+w.config.Threads), hungry: make(chan struct{}, 1)}
		var threads sync.WaitGroup
		for range w.config.Threads {
			threads.Go(func() { f.solveJobs(ctx, run) })
		}
		defer threads.Wait()
		defer stop()
		return f.feed(ctx, settle)
	})
}

// feeder keeps the threads of a local run supplied.
type feeder struct {
	*shift
	plan *search.Plan
	jobs chan heldJob
	// When no more than lowWater jobs are unsolved, a thread signals hungry.
	unsolved, lowWater atomic.Int64
	hungry             chan struct{}
}

type heldJob struct {
	store.Job
	ctx context.Context
}

func (f *feeder) solveJobs(ctx context.Context, run store.Run) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case job := <-f.jobs:
			f.perform(ctx, job.ctx, run, f.plan, job.Job)
			if f.unsolved.Add(-1) <= f.lowWater.Load() {
				signal(f.hungry)
			}
		}
	}
}

func (f *feeder) feed(ctx context.Context, settle func(context.Context) (store.Run, error)) error {
	for going := true; going; {
		retried := false
		err := f.persist(ctx, func(ctx context.Context) (err error) {
			going, err = f.turn(ctx, settle, retried)
			retried = true
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// turn settles, claims, and waits until there is reason to do so again. It reports whether the run goes on here.
func (f *feeder) turn(ctx context.Context, settle func(context.Context) (store.Run, error), afterError bool) (going bool, err error) {
	idle := f.holding() == 0
	if idle {
		if err := f.freeTheDead(ctx); err != nil {
			return false, err
		}
	}
	run, err := settle(ctx)
	if err != nil || run.State != store.Running || run.Mode != store.Local {
		return false, err
	}
	if afterError {
		if err := f.handBackStrays(ctx, []store.Run{run}); err != nil {
			return false, err
		}
	}
	claimed, err := f.topUp(ctx, run)
	if err != nil {
		return false, err
	}
	// The search for tasks may have stopped in a long stretch of finished ones.
	if searching := idle && claimed == 0 && run.Unsent() > 0; !searching {
		f.wait(ctx)
	}
	return true, nil
}

func (f *feeder) topUp(ctx context.Context, run store.Run) (claimed int, err error) {
	threads := int64(f.config.Threads)
	ahead := int64(min(secondsAhead*float64(threads)/run.TaskSeconds(f.plan), mostAhead))
	lowWater := threads - 1 + ahead/2
	f.lowWater.Store(lowWater)
	unsolved := f.unsolved.Load()
	if unsolved > lowWater {
		return 0, nil
	}
	wanted := int(threads + ahead - unsolved)
	jobs, err := f.store.ClaimNext(ctx, run.ID, f.self.ID, wanted)
	if err == nil && len(jobs) < wanted {
		// There is nothing more to fetch, so there is no hurry.
		f.lowWater.Store(-1)
	}
	for _, job := range jobs {
		if jobCtx, fresh := f.hold(ctx, jobKey{run.UID, job.Task, job.Round}); fresh {
			f.unsolved.Add(1)
			f.jobs <- heldJob{job, jobCtx}
		}
	}
	return len(jobs), err
}

// wait returns when the threads need work, or all work is saved, or it is time to settle.
func (f *feeder) wait(ctx context.Context) {
	timeout := time.After(settleInterval)
	for {
		select {
		case <-f.saved:
			if f.holding() > 0 {
				continue
			}
		case <-f.hungry:
		case <-timeout:
		case <-ctx.Done():
		}
		return
	}
}

// freeTheDead takes back the claims of local counts that were killed. For one
// on this machine there is no need to wait until its heartbeat is missed.
func (f *feeder) freeTheDead(ctx context.Context) error {
	processes, err := f.store.Processes(ctx)
	if err != nil {
		return err
	}
	for _, p := range processes {
		if p.Role == store.RoleLocal && p.ID != f.self.ID && (!p.Live || p.Machine == f.self.Machine && hasExited(p.PID)) {
			if err := f.store.Leave(ctx, p.ID); err != nil {
				return err
			}
		}
	}
	_, err = f.store.FreeOrphans(ctx)
	return err
}

// hasExited may be wrong across containers, which only costs a task counted twice and summed once.
func hasExited(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
