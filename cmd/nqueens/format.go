package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/nqueens/nqueens/internal/report"
)

func formatSeconds(seconds float64) string { return report.FormatSeconds(seconds) }

func formatPercent(part, whole int64) string { return report.FormatPercent(part, whole) }

func formatProgress(done, total int64) string {
	return fmt.Sprintf("%d of %s (%s)", done, quantity(total, "task"), formatPercent(done, total))
}

func quantity(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func printable(text string) string { return report.Printable(text) }

// newTable aligns tab-separated columns when it is flushed.
func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }
