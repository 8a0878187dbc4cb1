package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// survey samples the count and the CPU time of each part of a plan.
type survey struct {
	plan   *Plan
	lock   sync.Mutex
	series []*series
}

// series is independent, unbiased estimates of one part's count, or of its seconds.
type series struct {
	part
	timed bool
	share float64 // of the survey's time, relative to the others'
	spent time.Duration
	begun int

	size, hits    int // of the finished samples: all, and those that are not zero
	mean, scatter float64
}

func newSurvey(plan *Plan) *survey {
	const leastShare = 0.02
	s := &survey{plan: plan}
	for _, part := range plan.parts {
		share := max(part.seconds/plan.RoughCPUSeconds(), leastShare)
		s.series = append(s.series, &series{part: part, timed: true, share: share})
	}
	for i, part := range plan.parts {
		switch {
		case i == 0: // beside the first part, the others' solutions are very few
			s.series = append(s.series, &series{part: part, share: 1})
		case part.Pass == 0:
			s.series = append(s.series, &series{part: part, share: leastShare})
		}
	}
	return s
}

// run samples until the deadline, and until every series has a sample. Dropping
// the pieces then under way would favour quick ones, so they have until cutOff.
func (s *survey) run(ctx context.Context, solvers []*Solver, deadline, cutOff time.Time) error {
	group, sampling := errgroup.WithContext(ctx)
	limited, cancel := context.WithDeadline(sampling, cutOff)
	defer cancel()
	for _, solver := range solvers {
		group.Go(func() (err error) {
			random := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
			for err == nil && sampling.Err() == nil {
				next, first := s.next(time.Now().After(deadline))
				switch {
				case next == nil:
					return nil
				case first:
					err = s.sample(sampling, next, solver, random)
				default:
					err = s.sample(limited, next, solver, random)
				}
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// next begins a sample of the series that is furthest behind its share.
func (s *survey) next(late bool) (next *series, first bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, candidate := range s.series {
		if candidate.begun == 0 {
			candidate.begun++
			return candidate, true
		}
		if !late && (next == nil || candidate.served() < next.served()) {
			next = candidate
		}
	}
	if next != nil {
		next.begun++
	}
	return next, false
}

// served counts the samples under way too, or every thread would start a long one at once.
func (s *series) served() float64 {
	if s.size == 0 {
		return math.Inf(1)
	}
	return s.spent.Seconds() * float64(s.begun) / float64(s.size) / s.share
}

// sample drops a piece during which ctx has ended.
func (s *survey) sample(ctx context.Context, into *series, solver *Solver, random *rand.Rand) (err error) {
	start := time.Now()
	var value float64
	if into.timed {
		value, err = into.split.SampleSeconds(ctx, &solver.thread, random)
	} else {
		value = into.split.SampleCount(ctx, &solver.thread, random)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	into.spent += time.Since(start)
	select {
	case <-ctx.Done():
		return nil
	default:
		into.add(value)
		return err
	}
}

// add is Welford's update.
func (s *series) add(value float64) {
	s.size++
	if value != 0 {
		s.hits++
	}
	offset := value - s.mean
	s.mean += offset / float64(s.size)
	s.scatter += offset * (value - s.mean)
}

// margin is half the width of the mean's 95% interval.
func (s *series) margin() float64 {
	if s.hits < 2 {
		return s.mean
	}
	// This is close to the 97.5% point of Student's t. Zeros say little about the scatter.
	quantile := 1.96 + 2.7/float64(s.hits-1)
	return quantile * math.Sqrt(s.scatter/float64(s.size-1)/float64(s.size))
}
