package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// formatSeconds writes a span of time as precisely as people care to read it.
func formatSeconds(seconds float64) string {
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
	return fmt.Sprintf("%.1f years", seconds/year)
}

// formatPercent rounds down, so that 100% means finished.
func formatPercent(part, whole int64) string {
	if part >= whole {
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", math.Floor(1000*float64(part)/float64(whole))/10)
}

func formatProgress(done, total int64) string {
	return fmt.Sprintf("%d of %s (%s)", done, quantity(total, "task"), formatPercent(done, total))
}

func quantity(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// printable keeps stored text from steering the terminal or breaking a table.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

// newTable aligns tab-separated columns when it is flushed.
func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }
