package main

import (
	"fmt"
	"io"
	"math/big"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

const longestEstimateSeconds = 86400

// estimateReport is what estimate prints.
type estimateReport struct {
	Problem string `json:"problem"`
	search.Spec
	Fingerprint string        `json:"fingerprint"`
	Tasks       int64         `json:"tasks"`
	Kernel      search.Kernel `json:"kernel"`
	report.Projection
	Exact        bool    `json:"exact"`
	Published    string  `json:"published,omitempty"`
	CPUSeconds   float64 `json:"cpu_seconds"`
	Cores        int64   `json:"cores"`
	WallSeconds  float64 `json:"wall_seconds"`
	CountSamples int     `json:"count_samples"`
	TimeSamples  int     `json:"time_samples"`
}

func newEstimateCommand() *cobra.Command {
	var problem problemFlags
	var compute computeFlags
	var seconds float64
	var onCores int64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "estimate N",
		Short: "Project a count and its cost from random pieces of the work",
		Long: `Solve random pieces of a count's plan, and print the projected count with a 95%
interval, the CPU time on this kind of machine, and the wall time on some cores.

A count that fits in the time is counted exactly. Nothing is stored.`,
		Example: `  nqueens estimate 24
  nqueens estimate 28 --double-check --seconds 60 --cores 512
  nqueens estimate 26 --queens a1 --json`,
		Args:              sizeOrInstance,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withPlan(&problem, &compute, func(cmd *cobra.Command, plan *search.Plan, config worker.Config) error {
			if inRange := seconds > 0 && seconds <= longestEstimateSeconds; !inRange {
				return usageErrorf("--seconds must be above 0 and at most %d, not %v", longestEstimateSeconds, seconds)
			}
			threads := min(config.Threads, runtime.NumCPU())
			on := computersFor(config, plan, computers{int64(threads), "core"})
			if on.unit == cardUnit { // most threads only wait for one
				threads = config.Threads
			}
			if cmd.Flags().Changed("cores") {
				on.count = onCores
			}
			if on.count < 1 {
				return usageErrorf("--cores must be at least 1, not %d", on.count)
			}
			solvers, err := newSolvers(config, threads)
			if err != nil {
				return err
			}
			estimate, err := plan.Estimate(cmd.Context(), time.Duration(seconds*float64(time.Second)), solvers...)
			if err != nil {
				return err
			}
			result := newEstimateReport(plan, config.Kernel, estimate, on.count)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			return result.print(cmd.OutOrStdout(), estimate, on)
		}),
	}
	problem.register(cmd)
	compute.registerSolving(cmd)
	cmd.Flags().Float64Var(&seconds, "seconds", 10, "sample for about `S` seconds")
	cmd.Flags().Int64Var(&onCores, "cores", 0, "give the wall time on `C` cores, or cards with the cuda kernel (default as many as sample)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the estimate as JSON")
	return cmd
}

func newEstimateReport(plan *search.Plan, kernel search.Kernel, e search.Estimate, onCores int64) estimateReport {
	spec := plan.Spec()
	r := estimateReport{
		Problem: spec.String(), Spec: spec, Fingerprint: plan.Fingerprint(), Tasks: plan.Tasks(), Kernel: kernel.MainFor(plan),
		Projection: report.Projection{Count: e.Count.String(), Low: e.Low.String(), High: e.High.String()},
		Exact:      e.Exact, CountSamples: e.CountSamples, TimeSamples: e.TimeSamples,
		CPUSeconds: report.Round(e.CPUSeconds), Cores: onCores, WallSeconds: report.Round(e.CPUSeconds / float64(min(onCores, plan.Tasks()))),
	}
	if published, known := search.Published(spec.Problem); known {
		r.Published = published.String()
	}
	return r
}

func (r estimateReport) print(out io.Writer, e search.Estimate, on computers) error {
	table := newTable(out)
	question := report.Run{Problem: r.Problem, Spec: r.Spec}.Question()
	fmt.Fprintf(table, "problem\t%s; %s method, %s kernel, %s\n", question, r.Method, r.Kernel, wording.Quantity(r.Tasks, "task"))
	if r.Exact {
		fmt.Fprintf(table, "count\t%s, counted exactly\n", r.Count)
	} else {
		fmt.Fprintf(table, "count\tabout %s, from %s\n", roughly(e.Count), wording.Quantity(int64(r.CountSamples), "sample"))
		if e.Low.Sign() == 0 && e.High.Sign() > 0 {
			fmt.Fprintln(table, "95% interval\tunknown: too few samples held a solution; try more --seconds or another --method")
		} else {
			fmt.Fprintf(table, "95%% interval\t%s to %s\n", roughly(e.Low), roughly(e.High))
		}
	}
	if r.Published != "" {
		fmt.Fprintf(table, "published\t%s (OEIS %s)\n", r.Published, r.Kind.Sequence())
	}
	if r.Exact {
		fmt.Fprintf(table, "%s\t%s\n", on.time(), wording.Seconds(r.CPUSeconds))
	} else {
		fmt.Fprintf(table, "%s\tabout %s, from %s\n", on.time(), wording.Seconds(r.CPUSeconds), wording.Quantity(int64(r.TimeSamples), "sample"))
	}
	fmt.Fprintf(table, "wall time\tabout %s on %s", wording.Seconds(r.WallSeconds), wording.Quantity(r.Cores, on.unit))
	if r.Cores > r.Tasks {
		fmt.Fprintf(table, ", of which the plan can use %d; see --tasks", r.Tasks)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

// roughly keeps no more digits than a sample can tell.
func roughly(count *big.Int) string { return new(big.Float).SetInt(count).Text('g', 4) }
