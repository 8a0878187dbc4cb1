package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

// mostSeed keeps a seed exact in every reader of JSON.
const mostSeed = 1<<53 - 1

func newAuditCommand() *cobra.Command {
	var recount, reportFile string
	var seed int64
	var named []int64
	var compute computeFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "Check exports and print their total, with no database",
		Long: `Check that exports describe one plan and cover every task, and print the total.
Exact repeats count once. Any fault is named, and exits 1. A FILE of - is standard input,
and one whose name ends in .gz is unpacked.

A report of the evidence goes to standard error, and with --report to a file as well.`,
		Example: `  nqueens audit shard-*.jsonl
  nqueens audit q22.jsonl --recount 100 --seed 7 --report appendix.txt
  nqueens audit q22.jsonl --task 17`,
		Args: someArguments(someExports),
		RunE: func(cmd *cobra.Command, args []string) error {
			sample, err := parseTaskCount("--recount", recount)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("seed") {
				seed = rand.Int64N(1e9)
			} else if seed < 0 || seed > mostSeed {
				return usageErrorf("--seed must be from 0 to %d, not %d", int64(mostSeed), seed)
			}
			if err := checkReportFile(reportFile, args); err != nil {
				return err
			}
			config, err := compute.config(cmd, workload{nothing: true})
			if err != nil {
				return err
			}
			ledger, err := readExports(cmd, args)
			if err != nil {
				return err
			}
			var recounts auditRecounts
			// Recounting helps with a conflict or a lone shard, but a damaged file should be named at once.
			if ledger.Legible() {
				if recounts, err = chooseRecounts(ledger, sample, seed, named); err != nil {
					return err
				}
			}
			if recounts.seed = seed; len(recounts.tasks) > 0 {
				if recounts.kernel, err = recountLedger(cmd, ledger, recounts.tasks, config); err != nil {
					return err
				}
			}
			audit, err := ledger.Audit(cmd.Context())
			if err != nil {
				return err
			}
			return printAudit(cmd, ledger, newAuditReport(ledger, audit, recounts), reportFile, asJSON)
		},
	}
	cmd.Flags().StringVar(&recount, "recount", "0", "also recompute `K` subtotals drawn at random, or all")
	cmd.Flags().Int64SliceVar(&named, "task", nil, "also recompute task `T`; give it again, or a list, for more")
	cmd.Flags().Int64Var(&seed, "seed", 0, "draw the recounts from `S`, so that others can draw the same (default a random one)")
	cmd.Flags().StringVar(&reportFile, "report", "", "also write the report to `FILE`")
	compute.registerSolving(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return cmd
}

// auditRecounts is the tasks that an audit counts again: those drawn with a seed, and those named.
type auditRecounts struct {
	tasks, named []int64
	drawn, seed  int64
	kernel       search.Kernel
}

func chooseRecounts(ledger *export.Ledger, sample, seed int64, named []int64) (r auditRecounts, err error) {
	for _, task := range named {
		if !ledger.Holds(task) {
			return r, usageErrorf("--task %d: the files have no such task", task)
		}
	}
	r.drawn, r.named = min(sample, ledger.Tasks), slices.Compact(slices.Sorted(slices.Values(named)))
	r.tasks = append(ledger.Draw(r.drawn, seed), r.named...)
	slices.Sort(r.tasks)
	r.tasks = slices.Compact(r.tasks)
	return r, nil
}

func parseTaskCount(flag, text string) (int64, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "all") {
		return math.MaxInt64, nil
	}
	sample, err := parseWhole(text)
	if err != nil || sample < 0 {
		return 0, usageErrorf("%s takes a number of tasks or all, not %q", flag, text)
	}
	return sample, nil
}

// checkReportFile refuses a name that would cost an export, or the recounts' time.
func checkReportFile(name string, exports []string) error {
	if name == "" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(expandHome(name))); err != nil || !folder.IsDir() {
		return usageErrorf("--report %s is in no existing folder", name)
	}
	target, _ := os.Stat(expandHome(name)) // nil if it is new
	for _, export := range expandPatterns(exports) {
		if source, err := os.Stat(export); err == nil && os.SameFile(source, target) {
			return usageErrorf("--report %s would overwrite an export", name)
		}
	}
	if strings.EqualFold(filepath.Ext(name), ".jsonl") {
		return usageErrorf("--report names the text file to write, but %s looks like an export", name)
	}
	return nil
}

func recountLedger(cmd *cobra.Command, ledger *export.Ledger, tasks []int64, config worker.Config) (kernel search.Kernel, err error) {
	config.Threads = min(config.Threads, len(tasks))
	if config, err = fitToMemory(cmd, config, workload{spec: new(ledger.Plan.Spec())}); err != nil {
		return "", err
	}
	solvers, err := newSolvers(config, config.Threads)
	if err != nil {
		return "", err
	}
	if err := solvers[0].SelfCheck(cmd.Context()); err != nil {
		return "", err
	}
	notes := cmd.ErrOrStderr()
	announceRecounts(notes, coordinator.Cost{Tasks: int64(len(tasks)), CPUSeconds: ledger.Cost(tasks, solvers[0])}, config, ledger.Plan)
	bar := newRecountBar(notes, int64(len(tasks)))
	err = ledger.Recount(cmd.Context(), tasks, solvers, bar.advance)
	if bar.clear(); cmd.Context().Err() != nil {
		printFindings(notes, ledger.Findings)
		err = interruptedError{fmt.Sprintf("%d of %s were recounted", len(ledger.Recounted()), wording.Quantity(int64(len(tasks)), "task"))}
	}
	return config.Kernel.MainFor(ledger.Plan), err
}

func printAudit(cmd *cobra.Command, ledger *export.Ledger, result auditReport, reportFile string, asJSON bool) (err error) {
	notes, text := cmd.ErrOrStderr(), result.text()
	printFindings(notes, ledger.Findings)
	if result.OK {
		fmt.Fprint(notes, text)
	} else if result.Recounted > 0 {
		fmt.Fprintf(notes, "Recounted %s, %s.\n", wording.Quantity(result.Recounted, "task"), result.howChosen())
	}
	if asJSON {
		err = printJSON(cmd.OutOrStdout(), result)
	} else if result.OK {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Count)
	}
	if err == nil && reportFile != "" {
		err = os.WriteFile(expandHome(reportFile), []byte(text), 0o666)
	}
	if err == nil && !result.OK {
		return errReported
	}
	return err
}
