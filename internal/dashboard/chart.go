package dashboard

import (
	"slices"
	"strconv"
	"time"

	"github.com/nqueens/nqueens/internal/model"
)

// chart is a line over time, above or within a shaded area. Without a Line there is too little to draw.
type chart struct {
	X, Y       axis
	Line, Area string
	Reference  string // a level line to compare with
	Unit       string
}

// elapsed is the seconds from a history's first sample to another.
func elapsed(history []model.Sample, i int) float64 {
	return history[i].At.Sub(history[0].At).Seconds()
}

func historyAxis(history []model.Sample) axis {
	return timeAxis(history[len(history)-1].At.Sub(history[0].At))
}

// untilNow extends the history of a run that has stopped. Its last subtotals may have come after its last sample.
func untilNow(history []model.Sample, progress model.Progress, now time.Time) []model.Sample {
	latest := model.Sample{At: progress.MovedAt, TasksDone: progress.TasksDone, Projection: progress.Projection}
	if latest.At.After(history[len(history)-1].At) && latest.At.Before(now) {
		history = append(history, latest)
	}
	latest.At = now
	return append(history, latest)
}

func filledChart(x, y axis, line []point) chart {
	area := append(slices.Clone(line), point{line[len(line)-1].x, 0}, point{line[0].x, 0})
	return chart{X: x, Y: y, Line: trace(x, y, line...), Area: trace(x, y, area...)}
}

func progressChart(history []model.Sample, tasks int64) chart {
	if len(history) < 2 || tasks == 0 {
		return chart{}
	}
	var line []point
	var most float64
	for i, sample := range history {
		next := point{elapsed(history, i), 100 * float64(sample.TasksDone) / float64(tasks)}
		// Subtotals arrive little by little, but are withdrawn all at once.
		if i > 0 && sample.TasksDone < history[i-1].TasksDone {
			line = append(line, point{next.x, line[len(line)-1].y})
		}
		line, most = append(line, next), max(most, next.y)
	}
	y := roundAxis(most, "%")
	if y.high > 50 {
		y = steppedAxis(0, 4, 25, "%")
	}
	return filledChart(historyAxis(history), y, line)
}

// throughputChart draws steps, each the mean rate over a stretch of time. A stretch takes in
// several samples, since the rate between two of them is mostly the noise of batching.
func throughputChart(history []model.Sample) chart {
	const mostSteps = 24
	if len(history) < 2 {
		return chart{}
	}
	last := len(history) - 1
	shortest := elapsed(history, last) / mostSteps
	// A gap in the work is a step of its own.
	gapBefore := func(i int) bool {
		return history[i].TasksDone == history[i-1].TasksDone && elapsed(history, i)-elapsed(history, i-1) > shortest/4
	}
	mustEnd := func(i int) bool { return i == last || gapBefore(i) || gapBefore(i+1) }
	var line []point
	var most float64
	for from, to := 0, 1; to <= last; to++ {
		limit := to
		for !mustEnd(limit) {
			limit++
		}
		start, end := elapsed(history, from), elapsed(history, to)
		if to < limit && (end-start < shortest || elapsed(history, limit)-end < shortest) {
			continue
		}
		// Withdrawing a host's subtotals lowers the number done.
		rate := max(float64(history[to].TasksDone-history[from].TasksDone), 0) / (end - start)
		line, most, from = append(line, point{start, rate}, point{end, rate}), max(most, rate), to
	}
	unit, seconds := "tasks a second", 1.0
	if most < 1.0/60 {
		unit, seconds = "tasks an hour", 3600
	} else if most < 1 {
		unit, seconds = "tasks a minute", 60
	}
	for i := range line {
		line[i].y *= seconds
	}
	c := filledChart(historyAxis(history), roundAxis(most*seconds, ""), line)
	c.Unit = unit
	return c
}

// projectionChart shows each projection and its interval as a percentage above or
// below the latest, since the totals themselves are too long and too alike for an axis.
func projectionChart(history []model.Sample, published string) chart {
	var known []int
	for i, sample := range history {
		if sample.Projection != nil {
			known = append(known, i)
		}
	}
	if len(known) < 2 {
		return chart{}
	}
	latest := history[known[len(known)-1]].Projection.Count
	if latest == 0 {
		return chart{}
	}
	offset := func(total float64) float64 { return 100 * (total - latest) / latest }
	var line, upper, lower []point
	var reach float64
	for n, i := range known {
		p, x := history[i].Projection, elapsed(history, i)
		line, upper, lower = append(line, point{x, offset(p.Count)}), append(upper, point{x, offset(p.High)}), append(lower, point{x, offset(p.Low)})
		// The first intervals are so wide that they would flatten the rest.
		if n >= len(known)/16 {
			reach = max(reach, offset(p.High), -offset(p.Low))
		}
	}
	if reach == 0 {
		reach = 1
	}
	slices.Reverse(lower)
	c := chart{X: historyAxis(history), Y: steppedAxis(-2, 2, roundUp(reach/2), "%")}
	c.Line, c.Area = trace(c.X, c.Y, line...), trace(c.X, c.Y, append(upper, lower...)...)
	if total, err := strconv.ParseFloat(published, 64); err == nil && c.Y.low <= offset(total) && offset(total) <= c.Y.high {
		c.Reference = trace(c.X, c.Y, point{0, offset(total)}, point{c.X.high, offset(total)})
	}
	return c
}
