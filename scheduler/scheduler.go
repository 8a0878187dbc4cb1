package scheduler

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const (
	passInterval = 100 * time.Millisecond
	// A pass reads every process, so a crowd of them gets fewer passes.
	restPerProcess, longestRest = 400 * time.Microsecond, 400 * time.Millisecond
	// ownHeartbeat is short so that a successor takes over within seconds.
	ownHeartbeat     = time.Second
	workersHeartbeat = 5 * time.Second
	heartbeatLimit   = 10 * time.Second
	leaveLimit       = time.Second
	passLimit        = time.Minute
)

// Config holds a scheduler's settings. Each may be left zero.
type Config struct {
	// Heartbeat is the workers' interval; by default five seconds. After an outage
	// they get two of them to report back. One under a second speeds up every check.
	Heartbeat time.Duration
	Log       *slog.Logger
	// OnLost is called with the number of jobs found lost, which are then sent again.
	OnLost func(jobs int64)
}

// Scheduler is one scheduler process.
type Scheduler struct {
	db     *store.DB
	queue  *queue.Queue
	config Config
	log    *slog.Logger
	self   model.Process

	databaseErr, queueErr atomic.Pointer[error]
	contact               contact
	setbacks              setbacks

	// The rest belongs to the goroutine of Run.
	leading   bool
	sweeper   sweeper
	shares    shares
	watch     watch
	errands   errands
	troubled  map[int64]setback // the runs that could not be settled, by ID
	lastSweep time.Time
	crowd     int      // the processes at the last pass
	suspects  []string // those already logged
}

// New makes a scheduler.
func New(db *store.DB, q *queue.Queue, config Config) *Scheduler {
	config.Heartbeat = cmp.Or(config.Heartbeat, workersHeartbeat)
	return &Scheduler{
		db: db, queue: q, config: config, log: logging.Throttled(config.Log),
		self: model.NewProcess(model.RoleScheduler), contact: contact{grace: graceBeats * config.Heartbeat},
	}
}

// Health is nil unless the last use of the database or of Redis failed.
func (s *Scheduler) Health() error { return errors.Join(load(&s.databaseErr), load(&s.queueErr)) }

func load(pointer *atomic.Pointer[error]) error {
	if err := pointer.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Scheduler) redisIsAway() bool { return load(&s.queueErr) != nil }

func (s *Scheduler) beatInterval() time.Duration { return min(s.config.Heartbeat, ownHeartbeat) }

// Run schedules until ctx ends, through any outage. It fails only if it cannot start.
func (s *Scheduler) Run(ctx context.Context) error {
	if err := s.db.Heartbeat(ctx, s.self, s.beatInterval()); err != nil {
		return err
	}
	s.log.Info("scheduler started", "build", s.self.Build)
	s.errands.ctx, s.errands.underWay = ctx, map[int64]chan error{}
	var beating sync.WaitGroup
	beating.Go(func() { every(ctx, s.beatInterval(), heartbeatLimit, s.beat) })
	every(ctx, passInterval, passLimit, func(passCtx context.Context) {
		s.setbacks.begin()
		if err := s.pass(passCtx); ctx.Err() == nil {
			s.setbacks.end(s.setback(err), s.leading)
			s.note(&s.databaseErr, "the database", err)
		}
		worker.Sleep(ctx, min(time.Duration(s.crowd)*restPerProcess, longestRest))
	})
	beating.Wait()
	s.errands.working.Wait()

	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveLimit)
	defer cancel()
	if err := s.db.Leave(leaving, s.self.ID); err != nil {
		s.log.Warn("could not sign off; another scheduler takes over once the heartbeat is missed", "error", err)
	}
	return nil
}

// every runs a step at an interval, each time within a limit, until ctx ends.
func every(ctx context.Context, interval, limit time.Duration, step func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		stepCtx, cancel := context.WithTimeout(ctx, limit)
		step(stepCtx)
		cancel()
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
}

// beat also tells status, through the database, why nothing moves.
func (s *Scheduler) beat(ctx context.Context) {
	self := s.self
	self.Trouble, self.Run = s.setbacks.admit()
	if err := load(&s.queueErr); err != nil {
		self.Trouble, self.Run = err.Error(), 0
	}
	if err := s.db.Heartbeat(ctx, self, s.beatInterval()); err == nil {
		s.contact.note()
	} else if !errors.Is(err, context.Canceled) {
		s.log.Warn("missed a heartbeat", "error", err)
	}
}

// note logs a server going away or coming back.
func (s *Scheduler) note(last *atomic.Pointer[error], server string, err error) {
	if err != nil {
		s.log.Warn("trouble with "+server+"; trying again", "error", err)
	} else if load(last) != nil {
		s.log.Info(server + " is back")
	}
	last.Store(&err)
}

func (s *Scheduler) pass(ctx context.Context) error {
	processes, err := s.db.Processes(ctx)
	if err != nil {
		return err
	}
	s.crowd = len(processes)
	sweep := time.Since(s.lastSweep) >= s.beatInterval()
	if sweep {
		defer func() { s.lastSweep = time.Now() }()
	}
	if !s.lead(processes) {
		if sweep {
			s.pingQueue(ctx)
		}
		return nil
	}
	runs, err := s.settle(ctx, sweep)
	if err != nil {
		return err
	}
	if sweep {
		err = s.sweep(ctx, runs, processes)
	}
	if s.redisIsAway() {
		// The next sweep finds out whether Redis is back.
		return err
	}
	return cmp.Or(err, s.fill(ctx, runs, processes))
}

// setback is what went wrong in the last pass: its error, or else that of a run which it had to leave out.
func (s *Scheduler) setback(passErr error) setback {
	if passErr != nil || len(s.troubled) == 0 || !s.leading {
		return setback{err: passErr}
	}
	return s.troubled[slices.Min(slices.Collect(maps.Keys(s.troubled)))]
}
