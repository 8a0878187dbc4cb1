package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/nqueens/nqueens/internal/wording"
)

func formatProgress(done, total int64) string {
	return fmt.Sprintf("%d of %s (%s)", done, wording.Quantity(total, "task"), wording.Percent(done, total))
}

// newTable aligns tab-separated columns when it is flushed.
func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }
