package aggregator

import (
	"math"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

const (
	// The slots cover once or twice the longer of leastWindow and tasksInWindow tasks' time.
	paceSlots     = 64
	leastWindow   = 16 * time.Second
	tasksInWindow = 16
	narrowestSlot = 20 * time.Millisecond
	leastPaceSpan = 100 * time.Millisecond
	// A silence longer than longestHiccup and tasksInSilence tasks is an outage.
	longestHiccup  = 5 * time.Second
	tasksInSilence = 3
	// A task that is slowed down mostSlowdown times more than the recent ones was frozen for a while.
	mostSlowdown = 8
	// recentTasks is about how many tasks the recent mean remembers.
	recentTasks = 256
)

// pace measures how fast a run's tasks are being done now. Each task's CPU time
// is spread over the time in which it ran, so the rate is right even while many
// threads finish their tasks in waves.
type pace struct {
	Origin  time.Time     `json:"origin"` // where the first slot begins
	Width   time.Duration `json:"width"`
	Slots   []float64     `json:"slots"` // CPU seconds spent in each
	Last    time.Time     `json:"last"`
	Longest time.Duration `json:"longest"` // by the clock
	// Sums over the tasks' CPU times and their times by the clock, in which old ones fade.
	Tasks   float64 `json:"tasks"`
	Seconds float64 `json:"seconds"`
	Squares float64 `json:"squares"`
	Wall    float64 `json:"wall"`
}

// gap is a time in which no work was done.
type gap struct{ from, to time.Time }

// wallSeconds is the recent tasks' mean time by the clock. An earlier release stored none.
func (p *pace) wallSeconds() float64 { return max(p.Wall, p.Seconds) / p.Tasks }

// ranFor is the time for which a task was at work. Under a CPU quota, that is well over its CPU time.
func (p *pace) ranFor(answer model.Answer) time.Duration {
	wall := max(answer.Wall, answer.CPU)
	if p.Seconds > 0 {
		slowdown := p.wallSeconds() * p.Tasks / p.Seconds
		wall = time.Duration(min(float64(wall), mostSlowdown*slowdown*float64(answer.CPU)))
	}
	return wall
}

// note takes in a task's first answer. It starts afresh after a resumption, an outage or a step of
// the clock, since a pause says nothing of the time left. It then returns the gap.
func (p *pace) note(answer model.Answer, resumedAt time.Time) (idle gap) {
	wall, ended := p.ranFor(answer), answer.RecordedAt
	began, silence := ended.Add(-wall), ended.Sub(p.Last)
	if ended.Before(resumedAt) {
		return idle
	}
	if p.Width == 0 || p.Last.Before(resumedAt) || silence > longestHiccup+tasksInSilence*max(p.Longest, wall) || silence < -model.ClockSlack {
		if p.Width != 0 {
			idle = gap{p.Last, later(began, resumedAt)}
		}
		*p = pace{Origin: later(began, resumedAt), Width: max(wall/8, narrowestSlot)}
	}
	const fade = 1 - 1.0/recentTasks
	cpu := answer.CPU.Seconds()
	p.Wall = fade*max(p.Wall, p.Seconds) + wall.Seconds()
	p.Tasks, p.Seconds, p.Squares = fade*p.Tasks+1, fade*p.Seconds+cpu, fade*p.Squares+cpu*cpu
	p.Last, p.Longest = later(p.Last, ended), max(p.Longest, wall)

	p.reachLast()
	from, to := began.Sub(p.Origin), ended.Sub(p.Origin)
	for start := max(from, 0).Truncate(p.Width); start < to && wall > 0; start += p.Width {
		p.Slots[start/p.Width] += cpu * float64(min(to, start+p.Width)-max(from, start)) / float64(wall)
	}
	return idle
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// reachLast adds slots up to the last answer, making room by widening them or dropping the oldest.
func (p *pace) reachLast() {
	window := max(leastWindow.Seconds(), tasksInWindow*p.wallSeconds())
	for time.Duration(len(p.Slots))*p.Width < p.Last.Sub(p.Origin) {
		switch {
		case len(p.Slots) < paceSlots:
			p.Slots = append(p.Slots, 0)
		case paceSlots*p.Width.Seconds() < window:
			for i := range paceSlots / 2 {
				p.Slots[i] = p.Slots[2*i] + p.Slots[2*i+1]
			}
			p.Slots, p.Width = p.Slots[:paceSlots/2], 2*p.Width
		default:
			p.Slots, p.Origin = p.Slots[1:], p.Origin.Add(p.Width)
		}
	}
}

// rate is the CPU seconds of work done in a second, or 0 if unknown. It leaves out the
// last task's time, whose work is not all in, and gives the part still missing as underWay.
func (p *pace) rate(now time.Time) (rate, underWay float64) {
	if p.Width == 0 {
		return 0, 0
	}
	lag := min(p.Longest, time.Duration(tasksInSilence*p.wallSeconds()*float64(time.Second)))
	whole := int((p.Last.Sub(p.Origin) - lag) / p.Width)
	span := time.Duration(whole) * p.Width
	if whole < 2 || span < leastPaceSpan {
		return 0, 0
	}
	rate = sum(p.Slots[:whole]) / span.Seconds()
	underWay = rate*(now.Sub(p.Origin)-span).Seconds() - sum(p.Slots[whole:])
	return rate, min(max(underWay, 0), rate*lag.Seconds())
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// taskSeconds is the CPU time to expect of a task: the mean of the whole run, unless
// the recent tasks show that it has moved to another machine or kernel.
func (p *pace) taskSeconds(wholeRun float64) float64 {
	const fewestToCompare, standardErrors = 8, 3
	recent := p.Seconds / p.Tasks
	standardError := math.Sqrt(max(p.Squares/p.Tasks-recent*recent, 0) / p.Tasks)
	if wholeRun == 0 || p.Tasks >= fewestToCompare && math.Abs(recent-wholeRun) > standardErrors*standardError {
		return recent
	}
	return wholeRun
}
