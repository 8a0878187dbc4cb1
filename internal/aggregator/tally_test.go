package aggregator

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func TestTheIntervalCoversTheTruthAboutAsOftenAsItClaims(t *testing.T) {
	plan := must(search.NewPlan(search.Spec{Problem: search.Problem{N: 16}, Method: search.Prefix, TasksWanted: 1000}))
	random := rand.New(rand.NewPCG(3, 4))
	const trials = 400
	covered := 0
	for range trials {
		tally, truth := newTally(plan), 0.0
		tally.Stretch = plan.Tasks() / 5
		for task := range plan.Tasks() {
			subtotal := int64(1e6 * random.ExpFloat64())
			truth += float64(subtotal*plan.Parts()[plan.PartOf(task)].Coefficient) / float64(plan.Divisor())
			tally.count(plan, store.Answer{Task: task, Subtotal: big.NewInt(subtotal)}, +1)
		}
		if p := tally.project(plan); p.Low <= truth && truth <= p.High {
			covered++
		}
	}
	if covered < trials*91/100 || covered > trials*98/100 {
		t.Errorf("the interval covered the truth in %d of %d trials", covered, trials)
	}
}

func TestThePaceFollowsTheRecentRateAndIgnoresAPause(t *testing.T) {
	var p pace
	now := time.Unix(0, 0)
	// Each second, every thread finishes a one-second task.
	work := func(seconds, threads int) (rate float64) {
		for range seconds {
			now = now.Add(time.Second)
			p.noteArrivals(now, []store.Answer{{CPU: time.Second, RecordedAt: now}})
			p.Work += float64(threads)
			rate = p.rate(now, 1)
		}
		return rate
	}
	for _, phase := range []struct {
		pause            time.Duration
		seconds, threads int
	}{{0, 3, 2}, {0, 600, 2}, {0, 40, 10}, {time.Hour, 2, 4}} {
		now = now.Add(phase.pause)
		if rate := work(phase.seconds, phase.threads); math.Abs(rate/float64(phase.threads)-1) > 0.01 {
			t.Errorf("%+v: rate %v", phase, rate)
		}
	}
}
