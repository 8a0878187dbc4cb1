// Package wording writes numbers and stored text for people.
package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Seconds writes a span of time as precisely as people care to read it.
func Seconds(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 86400, 365.25 * 86400
	whole := int64(math.Round(min(seconds, year)))
	switch {
	case seconds < 10:
		return fmt.Sprintf("%.1f s", seconds)
	case whole < minute:
		return fmt.Sprintf("%d s", whole)
	case whole < hour:
		return fmt.Sprintf("%d min %d s", whole/minute, whole%minute)
	case whole < 2*day:
		return fmt.Sprintf("%d h %d min", whole/hour, whole%hour/minute)
	case seconds < 2*year:
		return fmt.Sprintf("%.1f days", seconds/day)
	}
	if seconds >= 1e6*year {
		return fmt.Sprintf("%.1e years", seconds/year)
	}
	return fmt.Sprintf("%.1f years", seconds/year)
}

// Percent rounds down, so that 100% means finished.
func Percent(part, whole int64) string {
	if part >= whole {
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", math.Floor(1000*float64(part)/float64(whole))/10)
}

// Quantity is a number with its noun, in the plural unless the number is 1.
func Quantity(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Printable keeps stored text from steering a terminal, reordering a line or breaking a table.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}
