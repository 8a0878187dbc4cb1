package main

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

type auditReport struct {
	OK      bool   `json:"ok"`
	Problem string `json:"problem,omitempty"`
	*search.Spec
	Fingerprint     string           `json:"fingerprint,omitempty"`
	Tasks           int64            `json:"tasks"`
	TasksDone       int64            `json:"tasks_done"`
	Repeats         int64            `json:"repeats"`
	Recounted       int64            `json:"recounted"`
	CPUSeconds      float64          `json:"cpu_seconds"`
	Count           string           `json:"count,omitempty"`
	Published       string           `json:"published,omitempty"`
	Findings        []export.Finding `json:"findings"`
	FindingsOmitted int64            `json:"findings_omitted,omitempty"`
}

func newAuditCommand() *cobra.Command {
	var recount string
	var compute computeFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "Check exports and print their total, with no database",
		Long: `Check that exports describe one plan and cover every task, and print the total.
Exact repeats count once. Any fault is named, and exits 1. A FILE of - is standard input.`,
		Example: `  nqueens audit shard-*.jsonl
  nqueens audit q22.jsonl --recount 100`,
		Args: someArguments(someExports),
		RunE: func(cmd *cobra.Command, args []string) error {
			sample, err := parseRecount(recount)
			if err != nil {
				return err
			}
			config, err := compute.config()
			if err != nil {
				return err
			}
			ledger, err := readExports(cmd, args)
			if err != nil {
				return err
			}
			// Recounting helps with a conflict or a lone shard, but a damaged file should be named at once.
			if sample = min(sample, ledger.Tasks); !ledger.Legible() {
				sample = 0
			}
			if sample > 0 {
				if err := recountLedger(cmd, ledger, sample, config); err != nil {
					return err
				}
			}
			return printAudit(cmd, ledger, newAuditReport(ledger, ledger.Total(), sample), asJSON)
		},
	}
	cmd.Flags().StringVar(&recount, "recount", "0", "also recompute `K` subtotals drawn at random, or all")
	compute.registerSolving(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return cmd
}

func parseRecount(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "all") {
		return math.MaxInt64, nil
	}
	sample, err := parseWhole(text)
	if err != nil || sample < 0 {
		return 0, usageErrorf("--recount takes a number of tasks or all, not %q", text)
	}
	return sample, nil
}

func recountLedger(cmd *cobra.Command, ledger *export.Ledger, sample int64, config worker.Config) (err error) {
	solvers := make([]*search.Solver, min(int64(config.Threads), sample))
	for i := range solvers {
		if solvers[i], err = search.NewSolver(config.Kernel); err != nil {
			return err
		}
	}
	if err := solvers[0].SelfCheck(cmd.Context()); err != nil {
		return err
	}
	bar, start := newProgressBar(cmd.ErrOrStderr()), time.Now()
	defer bar.clear()
	return ledger.Recount(cmd.Context(), sample, solvers, func(done int64) {
		bar.draw(done, sample, time.Since(start).Seconds()*float64(sample-done)/float64(done))
	})
}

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

func newAuditReport(ledger *export.Ledger, total *big.Int, recounted int64) auditReport {
	result := auditReport{
		OK: total != nil, TasksDone: ledger.Tasks, Repeats: ledger.Repeats, Recounted: recounted, CPUSeconds: reportedCPUSeconds(ledger),
		Findings: append([]export.Finding{}, ledger.Findings.Listed...), FindingsOmitted: ledger.Findings.Omitted,
	}
	if plan := ledger.Plan; plan != nil {
		result.Spec, result.Fingerprint, result.Tasks = new(plan.Spec()), plan.Fingerprint(), plan.Tasks()
		result.Problem = plan.Spec().String()
		if published, known := search.Published(result.Spec.Problem); known {
			result.Published = published.String()
		}
	}
	if total != nil {
		result.Count = total.String()
	}
	return result
}

func reportedCPUSeconds(ledger *export.Ledger) float64 {
	var sum float64
	for subtotal := range ledger.Subtotals() {
		sum += float64(subtotal.CPUSeconds)
	}
	return report.Round(sum)
}

func printAudit(cmd *cobra.Command, ledger *export.Ledger, result auditReport, asJSON bool) error {
	notes := cmd.ErrOrStderr()
	printFindings(notes, ledger.Findings)
	if result.OK {
		fmt.Fprintf(notes, "The files cover every task of %s.\n", export.Describe(ledger.Plan))
		if result.Repeats > 0 {
			fmt.Fprintf(notes, "Left out %s.\n", report.Quantity(result.Repeats, "exact repeat"))
		}
		if result.Recounted > 0 {
			fmt.Fprintf(notes, "Recounted %s; all agree.\n", report.Quantity(result.Recounted, "task"))
		}
		if result.DoubleCheck {
			fmt.Fprintln(notes, "Both passes of the double check agree.")
		}
		if result.Published != "" {
			fmt.Fprintf(notes, "The result agrees with the published value (OEIS %s).\n", result.Kind.Sequence())
		}
	} else if result.Recounted > 0 {
		fmt.Fprintf(notes, "Recounted %s.\n", report.Quantity(result.Recounted, "task"))
	}
	var err error
	if asJSON {
		err = printJSON(cmd.OutOrStdout(), result)
	} else if result.OK {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Count)
	}
	if err == nil && !result.OK {
		return errReported
	}
	return err
}

func printFindings(w io.Writer, findings export.Findings) {
	for _, finding := range findings.Listed {
		fmt.Fprintln(w, "nqueens:", finding)
	}
	if findings.Omitted > 0 {
		fmt.Fprintf(w, "nqueens: and %d more like these\n", findings.Omitted)
	}
}
