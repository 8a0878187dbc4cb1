package dashboard

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// plotSize is the width and height of a chart's viewBox, which the page stretches to fit.
const plotSize = 1000

// axis has evenly spaced labels from low to high.
type axis struct {
	low, high float64
	Labels    []string
}

// roundAxis is the shortest axis of round steps that starts at zero and reaches most.
func roundAxis(most float64, unit string) axis {
	const mostSteps = 4
	if most <= 0 {
		most = 1
	}
	step := roundUp(most / mostSteps)
	return steppedAxis(0, int(math.Ceil(most/step)), step, unit)
}

// steppedAxis runs from first to last times step.
func steppedAxis(first, last int, step float64, unit string) axis {
	a := axis{low: float64(first) * step, high: float64(last) * step}
	for i := first; i <= last; i++ {
		// Twelve digits drop the error of the multiplication.
		value, _ := strconv.ParseFloat(strconv.FormatFloat(float64(i)*step, 'g', 12, 64), 64)
		label := strconv.FormatFloat(value, 'f', -1, 64) + unit
		if first < 0 && i > 0 {
			label = "+" + label
		}
		a.Labels = append(a.Labels, strings.Replace(label, "-", "−", 1))
	}
	return a
}

// roundUp returns the least of 1, 2 or 5 times a power of ten that is at least x.
func roundUp(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x {
			return factor * power
		}
	}
	return 10 * power
}

// timeAxis measures seconds, and is labelled in the unit that suits the span.
func timeAxis(span time.Duration) axis {
	unit, name := time.Second, " s"
	switch day := 24 * time.Hour; {
	case span > 3*day:
		unit, name = day, " d"
	case span > 3*time.Hour:
		unit, name = time.Hour, " h"
	case span > 3*time.Minute:
		unit, name = time.Minute, " min"
	}
	a := roundAxis(span.Seconds()/unit.Seconds(), name)
	a.high *= unit.Seconds()
	return a
}

// place is how far along the axis a value lies. One far outside is drawn nearer, and clipped by the page.
func (a axis) place(value float64) float64 {
	return plotSize * min(max((value-a.low)/(a.high-a.low), -10), 10)
}

type point struct{ x, y float64 }

// trace writes points for an SVG polyline or polygon.
func trace(x, y axis, points ...point) string {
	var text strings.Builder
	for _, p := range points {
		fmt.Fprintf(&text, "%.1f,%.1f ", x.place(p.x), plotSize-y.place(p.y))
	}
	return text.String()
}
