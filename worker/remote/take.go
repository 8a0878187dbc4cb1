package remote

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/internal/hand"
)

// Take implements worker.Source.
func (s *Source) Take(ctx context.Context, thread int) (worker.Assignment, error) {
	s.startFetching.Do(func() { s.fetching.Go(func() { s.fetch(ctx) }) })
	for {
		job, ok := s.stock.take(thread)
		if !ok {
			return worker.Assignment{}, cmp.Or(context.Cause(s.refused), ctx.Err())
		}
		var err error
		if job.Plan, err = s.plan(job.given); err == nil {
			return job.Assignment, context.Cause(s.refused)
		}
		s.config.Log.Error("handing back a task: this build cannot make its plan", "run", job.Run.ID, "error", err)
		if err := s.HandBack(ctx, job.Assignment, err); err != nil {
			return job.Assignment, err
		}
	}
}

// fetch keeps the stock filled until ctx ends, or the gateway refuses for good.
func (s *Source) fetch(ctx context.Context) {
	defer context.AfterFunc(ctx, s.stock.close)()
	defer context.AfterFunc(s.refused, s.stock.close)()
	for {
		wanted := s.stock.order()
		if wanted == 0 {
			return
		}
		s.fetching.Go(func() {
			if reply, err := s.ask(ctx, wanted); err == nil { // an error has closed the stock
				s.stock.receive(wanted, s.hold(reply.All()), reply.More == nil)
			}
		})
	}
}

func (s *Source) ask(ctx context.Context, jobs int) (reply wire.TakeReply, err error) {
	err = s.persist(ctx, func(ctx context.Context) (err error) {
		if reply, err = Call[wire.TakeReply](ctx, s.client, wire.TakePath, wire.Take{Caller: s.caller(), Jobs: jobs}); codeOf(err) == wire.UnknownWorker {
			_, beatErr := s.beat(ctx)
			err = cmp.Or(beatErr, err)
		}
		return err
	})
	return reply, err
}

// hold takes jobs in hand, and gives those that were not there already.
func (s *Source) hold(jobs []wire.Job) (held []stocked) {
	for _, job := range jobs {
		a := worker.Assignment{Job: model.Job{RunID: job.Run, Task: job.Task}, Run: model.RunKey{ID: job.Run, UID: job.Key}}
		for _, kernel := range job.KernelsUsed {
			a.Tried = append(a.Tried, model.Witness{Host: s.self.Host, Kernel: kernel})
		}
		if a, fresh := s.hand.Hold(context.Background(), a, job.Ticket); fresh {
			held = append(held, stocked{a, job, time.Now()})
		}
	}
	return held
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

// handBackStale lets others have the jobs that no thread has got to, until ctx ends.
func (s *Source) handBackStale(ctx context.Context) {
	const atOnce = 16
	for worker.Sleep(ctx, s.stock.shelfLife/4) {
		var requests errgroup.Group
		requests.SetLimit(atOnce)
		for _, job := range s.stock.removeStale() {
			requests.Go(func() error { return s.HandBack(ctx, job.Assignment, nil) })
		}
		_ = requests.Wait() // an error means that the work is ending
	}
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
