package source

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/internal/hand"
)

// recounts gives out a sample of a run's tasks, which no job has asked for.
type recounts struct {
	*member
	run    model.Run
	plan   *search.Plan
	report func(claims []model.Answer, fresh model.Answer)

	lock    sync.Mutex
	next    func() ([]model.Answer, error, bool)
	stop    func()
	round   int64                       // the last one given out
	claims  map[hand.Key][]model.Answer // of the first counts under way
	again   []model.Job                 // second counts that are due
	changed chan struct{}               // closed, and replaced, when either of those shrinks or grows
}

// Recounts is a sample of tasks, each with the answers that it has. It records each new answer
// beside those, and calls report with both, one call at a time.
//
// A task whose recount differs is counted once more, with another kernel, since two kernels
// may have to decide the dispute.
func Recounts(db *store.DB, w *worker.Worker, run model.Run, sample iter.Seq2[[]model.Answer, error], report func(claims []model.Answer, fresh model.Answer)) (worker.Source, error) {
	plan, err := db.Plan(run)
	if err != nil {
		return nil, err
	}
	r := &recounts{
		member: newMember(db, w, model.RoleVerify, run.ID), run: run, plan: plan, report: report,
		// Rounds of its own make each recount a new answer.
		round: model.ImportRound - rand.Int64N(math.MaxInt64/2), claims: map[hand.Key][]model.Answer{}, changed: make(chan struct{}),
	}
	r.next, r.stop = iter.Pull2(sample)
	return r, nil
}

// FirstRecount is the job of checking a task's answers. A worker that was given a kernel uses that.
func FirstRecount(config worker.Config, plan *search.Plan, claims []model.Answer) worker.Assignment {
	job := worker.Assignment{Job: model.Job{Task: claims[0].Task, Reason: model.Recount}, Plan: plan, DoubtKernels: true}
	if config.Kernel == search.Auto {
		job.Tried = model.Witnesses(claims)
	}
	return job
}

func (r *recounts) Take(ctx context.Context, _ int) (worker.Assignment, error) {
	for {
		job, wait, err := r.poll(ctx)
		if wait == nil {
			return job, err
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return job, ctx.Err()
		}
	}
}

// poll gives a job or an error, or else a channel to wait on.
func (r *recounts) poll(ctx context.Context) (job worker.Assignment, wait <-chan struct{}, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	assign := func(job model.Job) worker.Assignment {
		r.round--
		job.Round = r.round
		a, _ := r.hold(ctx, r.run, r.plan, job)
		a.DoubtKernels = true
		return a
	}
	if len(r.again) > 0 {
		job, r.again = assign(r.again[0]), r.again[1:]
		return job, nil, nil
	}
	switch claims, err, more := r.next(); {
	case err != nil:
		return job, nil, err
	case more:
		job = assign(FirstRecount(r.config, r.plan, claims).Job)
		r.claims[hand.KeyOf(job)] = claims
		return job, nil, nil
	case len(r.claims) > 0:
		return job, r.changed, nil
	}
	return job, nil, worker.ErrNoMoreWork
}

func (r *recounts) Report(ctx context.Context, results []worker.Result) error {
	for i := range results {
		results[i].Answer.Origin = model.FromVerify
	}
	if err := r.member.Report(ctx, results); err != nil {
		return err
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, result := range results {
		claims, first := r.claims[hand.KeyOf(result.Assignment)]
		if !first {
			continue
		}
		delete(r.claims, hand.KeyOf(result.Assignment))
		if r.report(claims, result.Answer); coordinator.Contradicts(result.Answer, claims) {
			tried := append(model.Witnesses(claims), model.Witnesses([]model.Answer{result.Answer})...)
			r.again = append(r.again, model.Job{Task: result.Answer.Task, Reason: model.Dispute, Tried: tried})
		}
	}
	close(r.changed)
	r.changed = make(chan struct{})
	return nil
}

func (r *recounts) HandBack(_ context.Context, job worker.Assignment, cause error) error {
	if cause == nil {
		return context.Canceled
	}
	return fmt.Errorf("task %d: %w", job.Task, cause)
}

func (r *recounts) Leave(ctx context.Context) error {
	r.stop()
	return r.member.Leave(ctx)
}
