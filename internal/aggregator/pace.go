package aggregator

import (
	"time"

	"github.com/nqueens/nqueens/store"
)

const (
	paceMarks      = 16
	leastMarkGap   = 2 * time.Second
	leastPaceSpan  = 250 * time.Millisecond
	longestHiccup  = 5 * time.Second
	tasksInSilence = 3
)

// pace measures how many CPU seconds of a run's work get done in a second.
type pace struct {
	Work        float64       `json:"work"` // CPU seconds of first answers, ever
	Marks       []mark        `json:"marks"`
	LastArrival time.Time     `json:"last_arrival"`
	LongestTask time.Duration `json:"longest_task"`
}

type mark struct {
	At   time.Time `json:"at"`
	Work float64   `json:"work"`
}

// noteArrivals starts measuring afresh after a silence that the tasks' length
// does not explain, since a pause says nothing of the time left.
func (p *pace) noteArrivals(now time.Time, arrivals []store.Answer) {
	start := now
	computed := false
	for _, answer := range arrivals {
		if answer.Round < 0 {
			continue
		}
		computed = true
		p.LongestTask = max(p.LongestTask, answer.CPU)
		if began := answer.RecordedAt.Add(-answer.CPU); began.Before(start) {
			start = began
		}
	}
	if !computed {
		return
	}
	if len(p.Marks) == 0 || now.Sub(p.LastArrival) > longestHiccup+tasksInSilence*p.LongestTask {
		p.Marks = []mark{{start, p.Work}}
	}
	p.LastArrival = now
}

// rate is the recent rate, or 0 if unknown. It looks back over half a minute or
// about thirty tasks' time, whichever is longer.
func (p *pace) rate(now time.Time, taskSeconds float64) float64 {
	if len(p.Marks) == 0 {
		return 0
	}
	gap := max(leastMarkGap.Seconds(), 2*taskSeconds)
	if now.Sub(p.Marks[len(p.Marks)-1].At).Seconds() >= gap {
		p.Marks = append(p.Marks, mark{now, p.Work})
		p.Marks = p.Marks[max(len(p.Marks)-paceMarks, 0):]
	}
	oldest := p.Marks[0]
	// The very first mark misses the tasks that are under way now, so a later one is better.
	if len(p.Marks) > 3 {
		oldest = p.Marks[1]
	}
	span := now.Sub(oldest.At)
	if span < leastPaceSpan {
		return 0
	}
	return (p.Work - oldest.Work) / span.Seconds()
}
