package aggregator

import (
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

// crew is some like threads, and the seconds between which they take tasks.
type crew struct {
	like        model.Answer
	threads     int
	cpu, wall   float64 // of a task
	from, until float64
}

func playMixed(crews []crew, tasks int, random *rand.Rand) (answers []model.Answer) {
	var free []float64
	var crewOf []crew
	begun := map[int]bool{}
	for _, c := range crews {
		free, crewOf = append(free, slices.Repeat([]float64{c.from}, c.threads)...), append(crewOf, slices.Repeat([]crew{c}, c.threads)...)
	}
	for task := range tasks {
		thread := slices.Index(free, slices.Min(free))
		c, size := crewOf[thread], math.Exp(0.3*random.NormFloat64())
		if !begun[thread] && c.like.OnCard() { // a card's threads come first, and the first tasks wait only for those before them
			c.wall = float64(thread+1) * c.cpu
		}
		begun[thread] = true
		free[thread] += size * c.wall
		answer := c.like
		answer.Task, answer.Subtotal, answer.RecordedAt = int64(task), new(big.Int), at(free[thread])
		answer.CPU, answer.Wall = time.Duration(size*c.cpu*float64(time.Second)), time.Duration(size*c.wall*float64(time.Second))
		if answers = append(answers, answer); free[thread] > c.until {
			free[thread] = math.Inf(1)
		}
	}
	slices.SortStableFunc(answers, func(a, b model.Answer) int { return a.RecordedAt.Compare(b.RecordedAt) })
	return answers
}

func TestTheTimeLeftIsWithin15PercentOnCardsAndProcessors(t *testing.T) {
	const tasks, never, change, longestTask = 40000, math.MaxFloat64, 1000, 150
	card, token := model.Answer{Kernel: search.CUDA, Card: "H100"}, model.Answer{Kernel: model.GatewayKernel, Card: model.UnknownCard}
	cores := func(threads int, from, until float64) crew {
		return crew{model.Answer{Kernel: search.AVX2}, threads, 60, 60, from, until}
	}
	gpu := func(like model.Answer, from, until float64) crew { return crew{like, 16, 0.12, 16 * 0.12, from, until} }
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 28}, TasksWanted: tasks}))
	for name, c := range map[string]struct {
		crews   []crew
		settled float64
	}{
		"a card":                       {[]crew{gpu(card, 0, never)}, 20},
		"a card with 192 threads":      {[]crew{{card, 192, 0.12, 192 * 0.12, 0, never}}, 30},
		"a card and two cores":         {[]crew{gpu(card, 0, never), cores(2, 0, never)}, 20},
		"a card and 256 cores":         {[]crew{gpu(card, 0, never), cores(256, 0, never)}, 300},
		"a borrowed card and 64 cores": {[]crew{gpu(token, 0, never), cores(64, 0, never)}, 300},
		"a card joins":                 {[]crew{gpu(card, change, never), cores(64, 0, never)}, change + 20},
		"a card leaves":                {[]crew{gpu(card, 0, change), cores(256, 0, never)}, change + 60},
		"the cores leave":              {[]crew{gpu(card, 0, never), cores(256, 0, change)}, change + 360},
	} {
		answers := playMixed(c.crews, tasks, rand.New(rand.NewPCG(3, 4)))
		tally, end := newTally(plan), answers[tasks-1].RecordedAt
		var progress model.Progress
		var missed, readings int
		for _, answer := range answers {
			if idle := tally.notePace(answer, time.Time{}); idle.to.Sub(idle.from) > firstSampleGap {
				t.Fatalf("%s: a gap in steady work: %v", name, idle)
			}
			if progress.TasksDone++; progress.TasksDone%10 != 0 || answer.RecordedAt.Before(at(c.settled)) {
				continue
			}
			tally.forecast(&progress, tasks, answer.RecordedAt)
			truth := end.Sub(answer.RecordedAt).Seconds()
			if readings++; math.Abs(progress.SecondsLeft-truth) > max(0.15*truth, longestTask) {
				missed++
			}
		}
		if readings < 1000 || missed > readings/100 {
			t.Errorf("%s: %d of %d readings missed", name, missed, readings)
		}
	}
}
