package remote

import (
	"cmp"
	"context"
	"math"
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
	// shelfBeats is how many heartbeats a job may wait for a thread. A loan lasts for twelve at least.
	shelfBeats = 2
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
	// stopErrands is nil until the worker has joined.
	stopErrands func()

	stock         *stock
	startFetching sync.Once
	fetching      sync.WaitGroup

	answersAtOnce, ticketsAtOnce portion

	mu        sync.Mutex
	pulse     worker.Pulse
	partsSent int64
	unsent    []parcel
	posted    chan struct{}
}

// NewSource keeps answers in a folder under dir until they are delivered, and delivers any that it finds there.
func NewSource(client *Client, w *worker.Worker, dir string) (*Source, error) {
	outbox, err := openOutbox(filepath.Join(dir, client.secret.ID()))
	if err != nil {
		return nil, err
	}
	s := &Source{client: client, config: w.Config, self: w.Describe(model.RoleWorker, 0), boot: w.Boot, outbox: outbox, posted: make(chan struct{}, 1)}
	s.stock = newStock(w.Threads, shelfBeats*min(w.Heartbeat, worker.DefaultHeartbeat))
	s.answersAtOnce.most, s.ticketsAtOnce.most = wire.MostAnswers, math.MaxInt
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

// startErrands starts what goes on beside the threads until the worker leaves.
func (s *Source) startErrands(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	var errands sync.WaitGroup
	errands.Go(func() { s.deliver(ctx) })
	errands.Go(func() { s.handBackStale(ctx) })
	s.stopErrands = func() {
		stop()
		errands.Wait()
	}
}

// Leave implements worker.Source. Answers that it cannot deliver in time stay in the outbox.
func (s *Source) Leave(ctx context.Context) error {
	s.fetching.Wait()
	s.stopErrands()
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
