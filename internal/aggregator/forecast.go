package aggregator

import (
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// mostOnACard is as many tasks as a card works on at once, and one to spare.
const mostOnACard = search.TasksOnACard + 1

// notePace gives an answer to the pace of its kind. It returns the gap in which neither kind worked.
func (t *Tally) notePace(answer model.Answer, resumedAt time.Time) gap {
	own, other := &t.Pace, &t.CardPace
	if answer.OnCard() {
		own, other = other, own
		// The rest of its time by the clock was a wait for its turn.
		answer.Wall = min(answer.Wall, mostOnACard*answer.CPU)
	}
	idle := own.note(answer, resumedAt)
	if idle.from = later(idle.from, other.Last); idle.from.After(idle.to) {
		return gap{}
	}
	return idle
}

// forecast sets the time of a task and the time left of a run of so many tasks.
func (t *Tally) forecast(progress *model.Progress, tasks int64, now time.Time) {
	progress.TaskSeconds, progress.SecondsLeft = t.taskSeconds(), 0
	wholeRun := progress.TaskSeconds
	if t.CardPace.Width != 0 {
		wholeRun = 0 // the mean of a mixture suits neither kind
	}
	var rate, tasksASecond, tasksUnderWay, longestWall float64
	latest := later(t.Pace.Last, t.CardPace.Last)
	for _, p := range []*pace{&t.Pace, &t.CardPace} {
		itsRate, underWay := p.rate(now)
		hasLeft := (latest.Sub(p.Last) - longestHiccup).Seconds() > tasksInSilence*p.wallSeconds()
		if itsRate == 0 || p.Last.Before(progress.ResumedAt) || hasLeft {
			continue
		}
		each := p.taskSeconds(wholeRun)
		rate, tasksASecond, tasksUnderWay = rate+itsRate, tasksASecond+itsRate/each, tasksUnderWay+underWay/each
		longestWall = max(longestWall, each*p.wallSeconds()*p.Tasks/p.Seconds)
	}
	if rate == 0 || progress.TasksDone >= tasks {
		return
	}
	left := max(float64(tasks-progress.TasksDone)-tasksUnderWay, 0.5)
	// At the end, threads wait about half a task for the last of them.
	progress.TaskSeconds, progress.SecondsLeft = rate/tasksASecond, left/tasksASecond+max(longestWall-1/tasksASecond, 0)/2
}
