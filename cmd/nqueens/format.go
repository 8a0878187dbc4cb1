package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/nqueens/nqueens/internal/report"
)

func formatProgress(done, total int64) string {
	return fmt.Sprintf("%d of %s (%s)", done, report.Quantity(total, "task"), report.FormatPercent(done, total))
}

// newTable aligns tab-separated columns when it is flushed.
func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }
