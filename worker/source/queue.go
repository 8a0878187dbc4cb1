package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const cachedRuns = 256

// cluster takes messages from the queue, and claims their jobs in the database.
type cluster struct {
	*member
	queue *queue.Queue
	// Only the parts of a run that never change are read from here.
	runs *lru.Cache[string, model.Run]

	start  sync.Once
	offers chan offer
	ended  chan struct{}
	err    error           // why, once ended is closed
	over   []chan struct{} // by thread, for its last job
}

// offer is a claimed job. Its message keeps its place in the queue's client until over is
// closed, so that no message is fetched for a thread that is busy.
type offer struct {
	job  worker.Assignment
	over chan struct{}
}

// Queue is a cluster's queue. It outlasts any outage, and never runs out of work.
func Queue(db *store.DB, q *queue.Queue, w *worker.Worker) (worker.Source, error) {
	runs, err := lru.New[string, model.Run](cachedRuns)
	return &cluster{
		member: newMember(db, w, model.RoleWorker, 0), queue: q, runs: runs,
		offers: make(chan offer), ended: make(chan struct{}), over: make([]chan struct{}, w.Threads),
	}, err
}

func (c *cluster) Take(ctx context.Context, thread int) (worker.Assignment, error) {
	c.start.Do(func() { go c.consume(ctx) })
	if c.over[thread] != nil {
		close(c.over[thread])
		c.over[thread] = nil
	}
	select {
	case o := <-c.offers:
		c.over[thread] = o.over
		return o.job, nil
	case <-c.ended:
		return worker.Assignment{}, c.err
	}
}

func (c *cluster) consume(ctx context.Context) {
	defer close(c.ended)
	c.config.Log.Info("worker started", "host", c.self.Host, "threads", c.self.Threads, "kernel", c.self.Kernel, "build", c.self.Build)
	c.err = cmp.Or(c.queue.Consume(ctx, c.config.Threads, c.config.Log, func(ctx context.Context, message queue.Message) {
		job, claimed := c.claim(ctx, message)
		if !claimed {
			return
		}
		o := offer{job, make(chan struct{})}
		select {
		case c.offers <- o:
		case <-ctx.Done():
			c.release(job) // the next beat hands it back
		}
		select {
		case <-o.over:
		case <-ctx.Done():
		}
	}), ctx.Err())
}

func (c *cluster) claim(ctx context.Context, message queue.Message) (job worker.Assignment, claimed bool) {
	run, plan, ok := c.runOf(ctx, message)
	if !ok {
		return job, false
	}
	job, fresh := c.hold(context.WithoutCancel(ctx), run, plan, model.Job{Task: message.Task, Round: message.Round})
	if !fresh {
		// A worker that was thought lost may be sent its own task again.
		c.config.Log.Debug("skipped a task that is already in hand", "run", run.ID, "task", message.Task)
		return job, false
	}
	var details model.Job
	err := c.persist(ctx, func(ctx context.Context) (err error) {
		details, claimed, err = coordinator.Claim(ctx, c.db, run, message.Task, message.Round, c.self)
		return err
	})
	if err != nil || !claimed {
		c.release(job)
		return job, false
	}
	job.Job, job.DoubtKernels = details, details.Reason == model.Dispute
	return job, true
}

func (c *cluster) runOf(ctx context.Context, message queue.Message) (run model.Run, plan *search.Plan, ok bool) {
	log := c.config.Log
	if run, ok = c.runs.Get(message.Run); !ok {
		err := c.persist(ctx, func(ctx context.Context) (err error) {
			run, err = c.db.RunByUID(ctx, message.Run)
			return err
		})
		if errors.Is(err, model.ErrNoRun) {
			log.Warn("rejected a message for a run that was deleted, or is in another database", "run_uid", message.Run)
		}
		if err != nil {
			return run, nil, false
		}
		c.runs.Add(run.UID, run)
	}
	if err := fits(message, run); err != nil {
		log.Warn("rejected a message that does not fit its run", "run", run.ID, "error", err)
		return run, nil, false
	}
	plan, err := c.db.Plan(run)
	if err != nil {
		log.Warn("leaving a run alone: this build cannot make its plan", "error", err)
	}
	return run, plan, err == nil
}

func fits(message queue.Message, run model.Run) error {
	if message.Fingerprint != run.Fingerprint {
		return fmt.Errorf("it is for plan %.40q, not %s", message.Fingerprint, run.Fingerprint)
	}
	if !run.Has(message.Task) {
		return fmt.Errorf("task %d is out of range", message.Task)
	}
	return nil
}

// Beat also abandons the tasks of runs that have ended, and says which runs are beyond this build.
func (c *cluster) Beat(ctx context.Context, pulse worker.Pulse) error {
	if err := c.member.Beat(ctx, pulse); err != nil {
		return err
	}
	// Copied first, so that a task of a run newer than the list is not abandoned.
	held := c.hand.All()
	runs, err := c.db.OpenRuns(ctx)
	if err != nil {
		return err
	}
	for key := range held {
		if !slices.ContainsFunc(runs, func(run model.Run) bool { return run.UID == key.Run }) {
			c.hand.Abandon(key)
		}
	}
	for _, run := range runs {
		if run.Mode == model.Queued && run.State == model.Running && run.Spec.Version > search.PlanVersion {
			c.config.Log.Warn("leaving a run alone: its plan version is unknown to this release; upgrade this worker",
				"run", run.ID, "plan_version", run.Spec.Version, "newest_known", search.PlanVersion)
		}
	}
	if draining, err := c.db.IsDraining(ctx, c.self.ID); err != nil || !draining {
		return cmp.Or(err, c.handBackStrays(ctx, runs))
	}
	return cmp.Or(c.handBackStrays(ctx, runs), worker.ErrDrain)
}

// Leave waits for the queue's client to stop, or a last claim could come after it.
func (c *cluster) Leave(ctx context.Context) error {
	c.start.Do(func() { close(c.ended) })
	<-c.ended
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), worker.LeaveLimit)
	defer cancel()
	return c.member.Leave(ctx)
}

// Serve has a worker take jobs from the queue until ctx ends, which is no error.
func Serve(ctx context.Context, db *store.DB, q *queue.Queue, w *worker.Worker) error {
	cluster, err := Queue(db, q, w)
	if err == nil {
		err = w.Work(ctx, cluster)
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}
