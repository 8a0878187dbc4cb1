package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const (
	settleInterval = 250 * time.Millisecond
	// Each thread has about this much work claimed ahead, so that it never waits for the database.
	secondsAhead = 0.5
	mostAhead    = 4096
)

// local claims one run's jobs straight from the database.
type local struct {
	*member
	plan   *search.Plan
	settle func(context.Context) (model.Run, error)

	start   sync.Once
	feeding sync.WaitGroup
	jobs    chan worker.Assignment
	ended   chan struct{}
	err     error // why, once ended is closed

	busy []bool // by thread
	// When no more than lowWater jobs are unsolved, a thread signals hungry.
	unsolved, lowWater atomic.Int64
	hungry, saved      chan struct{}
}

// Local is a local run, shared with any other process that counts it. A few times a second it
// calls settle, which must judge the new answers. It ends once the run is no longer running here.
func Local(db *store.DB, w *worker.Worker, run model.Run, settle func(context.Context) (model.Run, error)) (worker.Source, error) {
	plan, err := db.Plan(run)
	if err != nil {
		return nil, err
	}
	return &local{
		member: newMember(db, w, model.RoleLocal, run.ID), plan: plan, settle: settle, busy: make([]bool, w.Threads),
		jobs: make(chan worker.Assignment, mostAhead+w.Threads), ended: make(chan struct{}),
		hungry: make(chan struct{}, 1), saved: make(chan struct{}, 1),
	}, nil
}

func (f *local) Take(ctx context.Context, thread int) (worker.Assignment, error) {
	f.start.Do(func() { f.feeding.Go(func() { f.feed(ctx) }) })
	if f.busy[thread] && f.unsolved.Add(-1) <= f.lowWater.Load() {
		signal(f.hungry)
	}
	for f.busy[thread] = false; ; {
		select {
		case <-f.ended:
			return worker.Assignment{}, f.err
		case job := <-f.jobs:
			if f.busy[thread] = job.Wanted.Err() == nil; f.busy[thread] {
				return job, nil
			}
		}
	}
}

func (f *local) Report(ctx context.Context, results []worker.Result) error {
	defer signal(f.saved)
	return f.member.Report(ctx, results)
}

func (f *local) HandBack(ctx context.Context, job worker.Assignment, cause error) error {
	if cause == nil { // jobs are abandoned only at the end, and then Leave frees them all
		return nil
	}
	return f.member.HandBack(ctx, job, cause)
}

func (f *local) Leave(ctx context.Context) error {
	f.feeding.Wait()
	return f.member.Leave(ctx)
}

// feed keeps the threads supplied. When it ends, so do their jobs.
func (f *local) feed(ctx context.Context) {
	defer close(f.ended)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for going := true; going && f.err == nil; {
		retried := false
		f.err = f.persist(ctx, func(ctx context.Context) (err error) {
			going, err = f.turn(ctx, retried)
			retried = true
			return err
		})
	}
	f.err = cmp.Or(f.err, worker.ErrNoMoreWork)
}

// turn settles, claims, and waits until there is reason to do so again. It reports whether the run goes on here.
func (f *local) turn(ctx context.Context, afterError bool) (going bool, err error) {
	idle := f.hand.Len() == 0
	if idle {
		if err := f.freeTheDead(ctx); err != nil {
			return false, err
		}
	}
	run, err := f.settle(ctx)
	if err != nil || run.State != model.Running || run.Mode != model.Local {
		return false, err
	}
	if afterError {
		if err := f.handBackStrays(ctx, []model.Run{run}); err != nil {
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

func (f *local) topUp(ctx context.Context, run model.Run) (claimed int, err error) {
	threads := int64(f.config.Threads)
	ahead := int64(min(secondsAhead*float64(threads)/run.TaskSeconds(f.plan), mostAhead))
	lowWater := threads - 1 + ahead/2
	f.lowWater.Store(lowWater)
	unsolved := f.unsolved.Load()
	if unsolved > lowWater {
		return 0, nil
	}
	wanted := int(threads + ahead - unsolved)
	jobs, err := coordinator.ClaimNext(ctx, f.db, run.RunKey, f.self.ID, wanted)
	if err == nil && len(jobs) < wanted {
		// There is nothing more to fetch, so there is no hurry.
		f.lowWater.Store(-1)
	}
	for _, job := range jobs {
		if assignment, fresh := f.hold(ctx, run, f.plan, job); fresh {
			f.unsolved.Add(1)
			f.jobs <- assignment
		}
	}
	return len(jobs), err
}

// wait returns when the threads need work, or all work is saved, or it is time to settle.
func (f *local) wait(ctx context.Context) {
	timeout := time.After(settleInterval)
	for {
		select {
		case <-f.saved:
			if f.hand.Len() > 0 {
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
func (f *local) freeTheDead(ctx context.Context) error {
	processes, err := f.db.Processes(ctx)
	if err != nil {
		return err
	}
	for _, p := range processes {
		if (p.Role == model.RoleLocal || p.Role == model.RoleVerify) && p.ID != f.self.ID && (!p.Live || p.Machine == f.self.Machine && hasExited(p.PID)) {
			if err := f.db.Leave(ctx, p.ID); err != nil {
				return err
			}
		}
	}
	_, err = f.db.FreeOrphans(ctx)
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

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
