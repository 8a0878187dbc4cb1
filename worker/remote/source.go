package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/retry"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/internal/hand"
)

const (
	cachedPlans = 16
	firstPause  = 100 * time.Millisecond
	// firstContact is how long a gateway that has never been reached gets to come up.
	firstContact = 3 * time.Second
)

// Source is a gateway, as a worker.Source. It outlasts any outage, and fails only if the gateway refuses it for good.
type Source struct {
	client *Client
	config worker.Config
	self   model.Process
	boot   string
	outbox outbox
	plans  *lru.Cache[string, *search.Plan]
	hand   hand.Hand[string] // with their tickets

	// refused ends with the gateway's final refusal.
	refused context.Context
	refuse  context.CancelCauseFunc
	// stopDelivering is nil until the worker has joined.
	stopDelivering func()

	mu     sync.Mutex
	pulse  worker.Pulse
	unsent []parcel
	posted chan struct{}
}

// NewSource keeps answers in a folder under dir until they are delivered, and delivers any that it finds there.
func NewSource(client *Client, w *worker.Worker, dir string) (*Source, error) {
	outbox, err := openOutbox(filepath.Join(dir, client.secret.ID()))
	if err != nil {
		return nil, err
	}
	s := &Source{client: client, config: w.Config, self: w.Describe(model.RoleWorker, 0), boot: w.Boot, outbox: outbox, posted: make(chan struct{}, 1)}
	s.refused, s.refuse = context.WithCancelCause(context.Background())
	s.plans, err = lru.New[string, *search.Plan](cachedPlans)
	return s, err
}

func (s *Source) caller() wire.Caller { return wire.Caller{Worker: s.self.ID} }

func (s *Source) labels(kernel search.Kernel) wire.Labels {
	return wire.Labels{Machine: s.self.Host, Kernel: string(kernel), Build: s.self.Build, Boot: s.boot}
}

// noteRefusal ends the work, and the tasks under way, if the error is final.
func (s *Source) noteRefusal(err error) error {
	if isFinal(err) {
		s.refuse(err)
		for key := range s.hand.All() {
			s.hand.Abandon(key)
		}
	}
	return err
}

// persist repeats a step until it works or never can.
func (s *Source) persist(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.refused, cancel)()
	err := retry.Pauses{First: firstPause, Longest: s.config.Heartbeat}.Do(ctx, func() error { return s.noteRefusal(step(ctx)) }, func(err error) bool {
		switch code := codeOf(err); {
		case isFinal(err):
			return false
		case code == wire.OverLimit || code == wire.Distrusted:
			s.config.Log.Warn("the gateway holds this worker back; trying again", "reason", err)
		case code != wire.UnknownWorker:
			s.config.Log.Warn("trouble with the gateway; holding on and trying again", "error", err)
		}
		return true
	})
	if err != nil {
		return cmp.Or(context.Cause(s.refused), err)
	}
	return nil
}

// withTickets calls do for each job in hand that has one of some tickets.
func (s *Source) withTickets(tickets []string, do func(hand.Key)) {
	slices.Sort(tickets)
	for key, ticket := range s.hand.All() {
		if _, found := slices.BinarySearch(tickets, ticket); found {
			do(key)
		}
	}
}

// Beat implements worker.Source.
func (s *Source) Beat(ctx context.Context, pulse worker.Pulse) error {
	s.mu.Lock()
	s.pulse = pulse
	s.mu.Unlock()
	if s.stopDelivering == nil {
		return s.join(ctx)
	}
	reply, err := s.beat(ctx)
	if err == nil && reply.Drain {
		return worker.ErrDrain
	}
	return err
}

func (s *Source) beat(ctx context.Context) (wire.BeatReply, error) {
	s.mu.Lock()
	pulse := s.pulse
	s.mu.Unlock()
	reply, err := Call[wire.BeatReply](ctx, s.client, wire.BeatPath, wire.Beat{
		Caller: s.caller(), Labels: s.labels(s.self.Kernel), PID: int32(s.self.PID), Threads: s.self.Threads, PlanVersion: s.self.PlanVersion,
		HeartbeatSeconds: s.config.Heartbeat.Seconds(), TasksDone: pulse.TasksDone, Rate: pulse.Rate, Holding: slices.AppendSeq([]string{}, maps.Values(s.hand.All())), Draining: pulse.Draining,
	})
	if err == nil && reply.Name == "" {
		err = fmt.Errorf("%s answered, but not as an nqueens gateway does", s.client.address)
	}
	s.withTickets(reply.Drop, s.hand.Abandon)
	return reply, s.noteRefusal(err)
}

// join waits for a gateway that this machine has reached before. Any other address is more likely mistyped than away.
func (s *Source) join(ctx context.Context) error {
	address, giveUp := s.client.address.String(), time.Now().Add(firstContact)
	var reply wire.BeatReply
	err := s.persist(ctx, func(ctx context.Context) (err error) {
		if s.outbox.hasReached(address) {
			reply, err = s.beat(ctx)
			return err
		}
		limited, cancel := context.WithTimeout(ctx, wire.LongestHeartbeat)
		defer cancel()
		reply, err = s.beat(limited)
		if mayComeUp := errors.As(err, new(*net.OpError)) && time.Now().Before(giveUp); err != nil && codeOf(err) == "" && !mayComeUp {
			s.refuse(err)
			<-ctx.Done()
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := s.outbox.noteReached(address); err != nil {
		s.config.Log.Warn("could not write to the outbox", "error", err)
	}
	s.config.Log.Info("worker started", "host", reply.Name, "gateway", address, "threads", s.self.Threads, "kernel", s.self.Kernel, "build", s.self.Build)
	delivering, stop := context.WithCancel(context.WithoutCancel(ctx))
	var delivery sync.WaitGroup
	delivery.Go(func() { s.deliver(delivering) })
	s.stopDelivering = func() {
		stop()
		delivery.Wait()
	}
	return nil
}

// Take implements worker.Source.
func (s *Source) Take(ctx context.Context, _ int) (worker.Assignment, error) {
	for {
		job, err := s.ask(ctx)
		if err != nil {
			return worker.Assignment{}, err
		}
		if job == nil {
			continue
		}
		a := worker.Assignment{Job: model.Job{RunID: job.Run, Task: job.Task}, Run: model.RunKey{ID: job.Run, UID: job.Key}}
		a, fresh := s.hand.Hold(context.WithoutCancel(ctx), a, job.Ticket)
		if !fresh {
			continue
		}
		for _, kernel := range job.KernelsUsed {
			a.Tried = append(a.Tried, model.Witness{Host: s.self.Host, Kernel: kernel})
		}
		if a.Plan, err = s.plan(*job); err == nil {
			return a, context.Cause(s.refused)
		}
		s.config.Log.Error("handing back a task: this build cannot make its plan", "run", job.Run, "error", err)
		if err := s.HandBack(ctx, a, err); err != nil {
			return a, err
		}
	}
}

func (s *Source) ask(ctx context.Context) (*wire.Job, error) {
	var reply wire.TakeReply
	err := s.persist(ctx, func(ctx context.Context) (err error) {
		if reply, err = Call[wire.TakeReply](ctx, s.client, wire.TakePath, s.caller()); codeOf(err) == wire.UnknownWorker {
			_, beatErr := s.beat(ctx)
			err = cmp.Or(beatErr, err)
		}
		return err
	})
	return reply.Job, err
}

func (s *Source) plan(job wire.Job) (*search.Plan, error) {
	if plan, ok := s.plans.Get(job.Fingerprint); ok {
		return plan, nil
	}
	plan, err := search.NewPlan(job.Plan)
	if err != nil {
		return nil, err
	}
	if plan.Fingerprint() != job.Fingerprint {
		return nil, fmt.Errorf("the job is for plan %.40q, but this build makes plan %s of it", job.Fingerprint, plan.Fingerprint())
	}
	s.plans.Add(job.Fingerprint, plan)
	return plan, nil
}

// HandBack implements worker.Source.
func (s *Source) HandBack(ctx context.Context, job worker.Assignment, cause error) error {
	ticket, _ := s.hand.Find(hand.KeyOf(job))
	request := wire.HandBack{Caller: s.caller(), Ticket: ticket}
	if cause != nil {
		request.Error = fmt.Sprintf("%.1000s", cause)
	}
	// Released first, or the job could come back to this worker and be taken for a duplicate.
	s.hand.Release(hand.KeyOf(job))
	return s.persist(ctx, func(ctx context.Context) error {
		_, err := Call[struct{}](ctx, s.client, wire.HandBackPath, request)
		return err
	})
}

// Leave implements worker.Source. Answers that it cannot deliver in time stay in the outbox.
func (s *Source) Leave(ctx context.Context) error {
	s.stopDelivering()
	select {
	case <-s.refused.Done(): // the gateway would take nothing more
		return nil
	default:
	}
	if err := s.persist(ctx, s.flush); err != nil {
		s.config.Log.Warn("some subtotals are not sent yet; the next worker that starts here sends them", "folder", s.outbox.dir)
		return err
	}
	_, err := Call[struct{}](ctx, s.client, wire.LeavePath, s.caller())
	return err
}
