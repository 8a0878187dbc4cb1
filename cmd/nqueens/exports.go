package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/export"
)

func readExports(cmd *cobra.Command, names []string) (*export.Ledger, error) {
	return export.Read(cmd.Context(), expandPatterns(names), func(name string) (io.ReadCloser, error) {
		if name == "-" {
			return io.NopCloser(cmd.InOrStdin()), nil
		}
		return os.Open(name)
	})
}

// expandPatterns does for shard-*.jsonl what the shells of Windows leave to the program.
func expandPatterns(args []string) (names []string) {
	for _, arg := range args {
		matches, _ := filepath.Glob(arg) // a malformed pattern is just a name
		if _, err := os.Lstat(arg); err == nil || len(matches) == 0 {
			matches = []string{arg}
		}
		names = append(names, matches...)
	}
	return names
}

func printFindings(w io.Writer, findings export.Findings) {
	for _, finding := range findings.Listed {
		fmt.Fprintln(w, "nqueens:", finding)
	}
	if findings.Omitted > 0 {
		fmt.Fprintf(w, "nqueens: and %d more like these\n", findings.Omitted)
	}
}
