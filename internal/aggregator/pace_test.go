package aggregator

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// sitting is a steady machine's turn at a run.
type sitting struct {
	after   float64 // seconds of silence before it
	resumed bool    // the store was told
	threads int
	slow    float64 // CPU time of a task, as a multiple of the usual
	busy    float64 // wall time over CPU time
	until   float64 // the fraction of the tasks that have been started when it ends
	// settling is how many tasks it must finish before the time left is held to account.
	settling int
}

type simulation struct {
	tasks           int
	seconds, spread float64 // a task's mean CPU time, and the standard deviation of its logarithm
	sittings        []sitting
}

func at(seconds float64) time.Time {
	return time.Unix(1e9, 0).Add(time.Duration(seconds * float64(time.Second)))
}

// play returns the answers in order of arrival, and when each sitting began.
func (s simulation) play(random *rand.Rand) (answers []model.Answer, starts []time.Time) {
	const commitGap = 0.02
	var end float64
	for _, turn := range s.sittings {
		free := slices.Repeat([]float64{end + turn.after}, turn.threads)
		starts = append(starts, at(free[0]))
		for len(answers) < int(turn.until*float64(s.tasks)) {
			cpu := turn.slow * s.seconds * math.Exp(s.spread*random.NormFloat64())
			thread := slices.Index(free, slices.Min(free))
			free[thread] += cpu * turn.busy
			answers = append(answers, model.Answer{
				Task: int64(len(answers)), Subtotal: new(big.Int), CPU: time.Duration(cpu * float64(time.Second)),
				Wall:       time.Duration(cpu * turn.busy * float64(time.Second)),
				RecordedAt: at(math.Ceil(free[thread]/commitGap) * commitGap),
			})
		}
		end = slices.Max(free)
	}
	slices.SortStableFunc(answers, func(a, b model.Answer) int { return a.RecordedAt.Compare(b.RecordedAt) })
	return answers, starts
}

// misses settles four times a second, and counts the readings in the last sitting, from a tenth
// of the way in, that are off by more than 15% and by more than the longest task.
// At the very end, nothing could say how long the last task will be.
func (s simulation) misses(plan *search.Plan, random *rand.Rand) (missed, readings int) {
	const settleGap = 250 * time.Millisecond
	answers, starts := s.play(random)
	last, end := s.sittings[len(s.sittings)-1], answers[len(answers)-1].RecordedAt
	tally, finished := newTally(plan), make([]*model.Answer, s.tasks+1)
	longest := slices.MaxFunc(answers[len(answers)/2:], func(a, b model.Answer) int { return cmp.Compare(a.CPU, b.CPU) }).CPU
	var progress model.Progress
	for sinceStart := 0; len(answers) > 0; {
		now := answers[0].RecordedAt.Truncate(settleGap).Add(settleGap)
		for i, start := range starts {
			if s.sittings[i].resumed && start.Before(now) {
				progress.ResumedAt = start
			}
		}
		for ; len(answers) > 0 && answers[0].RecordedAt.Before(now); answers = answers[1:] {
			tally.notePace(answers[0], progress.ResumedAt)
			finished[answers[0].Task] = &answers[0]
			progress.TasksDone++
			if answers[0].RecordedAt.After(starts[len(starts)-1]) {
				sinceStart++
			}
		}
		for next := finished[tally.Stretch]; next != nil; next = finished[tally.Stretch] {
			tally.Stretch++
			tally.count(plan, *next, +1)
		}
		tally.forecast(&progress, int64(s.tasks), now)
		if progress.TasksDone < int64(s.tasks/10) || sinceStart <= last.settling || len(answers) == 0 {
			continue
		}
		truth := end.Sub(now).Seconds()
		if readings++; math.Abs(progress.SecondsLeft-truth) > max(0.15*truth, longest.Seconds()*last.busy) {
			missed++
		}
	}
	return missed, readings
}

func TestTheTimeLeftIsWithin15PercentFromATenthOfTheWayIn(t *testing.T) {
	steady := func(threads int) []sitting { return []sitting{{threads: threads, slow: 1, busy: 1, until: 1}} }
	then := func(threads int, next sitting) []sitting {
		next.until = 1
		return []sitting{{threads: threads, slow: 1, busy: 1, until: 0.4}, next}
	}
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 16}, Method: search.Prefix, TasksWanted: 5000}))
	for name, s := range map[string]simulation{
		"six seconds, one thread":    {200, 0.03, 0.2, steady(1)},
		"six seconds, two threads":   {200, 0.06, 0.2, steady(2)},
		"six seconds, eight threads": {200, 0.24, 0.2, steady(8)},
		"six seconds, equal tasks":   {200, 0.48, 0.02, steady(16)},
		"a day, one thread":          {1500, 60, 0.3, steady(1)},
		"an hour, 64 threads":        {4000, 60, 0.3, steady(64)},
		"ten minutes, 256 threads":   {4000, 40, 0.1, steady(256)},
		"a shared machine":           {1000, 0.5, 0.2, []sitting{{threads: 4, slow: 1, busy: 2, until: 1}}},
		"a CPU quota of 5%":          {400, 2, 0.2, []sitting{{threads: 1, slow: 1, busy: 20, until: 1}}},
		"nice on a busy machine":     {1000, 1, 0.2, []sitting{{threads: 4, slow: 1, busy: 70, until: 1}}},
		"the machine becomes busy":   {1000, 1, 0.2, then(1, sitting{threads: 1, slow: 1, busy: 70, settling: 64})},
		"resumed within seconds":     {200, 0.06, 0.2, then(2, sitting{after: 2, resumed: true, threads: 2, slow: 1, busy: 1, settling: 16})},
		"resumed with more threads":  {1000, 60, 0.2, then(2, sitting{after: 30, resumed: true, threads: 16, slow: 1, busy: 1, settling: 32})},
		"resumed on a faster kernel": {1000, 10, 0.2, then(2, sitting{after: 86400, resumed: true, threads: 2, slow: 0.1, busy: 1, settling: 32})},
		"after an outage":            {1000, 10, 0.2, then(8, sitting{after: 600, threads: 8, slow: 1, busy: 1, settling: 16})},
		"after workers have joined":  {5000, 1, 0.2, then(4, sitting{threads: 12, slow: 1, busy: 1, settling: 600})},
	} {
		const runs = 40
		random := rand.New(rand.NewPCG(1, 2))
		var faulty, missed, readings int
		for range runs {
			m, r := s.misses(plan, random)
			faulty, missed, readings = faulty+min(m, 1), missed+m, readings+r
		}
		// The first tasks are a sample, and now and then an unlucky one.
		if readings < runs || missed > readings/100 || faulty > runs/10 {
			t.Errorf("%s: %d of %d readings missed, in %d of %d runs", name, missed, readings, faulty, runs)
		}
	}
}

func TestAGapIsSampledAtBothEnds(t *testing.T) {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 16}, Method: search.Prefix}))
	for name, wall := range map[string]time.Duration{"stopped": time.Second, "frozen in a task": 41 * time.Second} {
		tally := newTally(plan)
		note := func(second float64, wall time.Duration) []time.Time {
			tally.Note(plan, model.Ruling{Answer: model.Answer{Origin: model.FromJob, CPU: time.Second, Wall: wall, RecordedAt: at(second)}}, time.Time{})
			before, _, _ := tally.Sample(at(second), false)
			return before
		}
		for second := range 20 {
			if before := note(float64(second), time.Second); before != nil {
				t.Fatalf("%s: a gap in steady work: %v", name, before)
			}
		}
		if gap := note(60, wall); len(gap) != 2 || !gap[0].Equal(at(19)) || gap[1].Before(at(50)) {
			t.Errorf("%s: the gap is %v", name, gap)
		}
	}
}
