package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

const defaultSample = 20

type verifyReport struct {
	OK        bool  `json:"ok"`
	Run       int64 `json:"run"`
	Recounted int64 `json:"recounted"`
	// SameKernel counts the recounts that used the kernel of the stored subtotal.
	SameKernel int64            `json:"same_kernel"`
	Disagreed  int64            `json:"disagreed"`
	Disputes   []report.Dispute `json:"disputes"`
	State      store.State      `json:"state"`
	Count      string           `json:"count,omitempty"`
}

func newVerifyCommand() *cobra.Command {
	var compute computeFlags
	var sample int64
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "verify RUN",
		Short: "Recount stored subtotals on this machine",
		Long: `Recount stored subtotals on this machine, by default with another kernel than the
one that made them. The exit code is 1 if any disagrees.

A disagreement becomes a dispute, which a further count settles: at once for a
local run that was done, otherwise when the run goes on.`,
		Example: `  nqueens verify 3
  nqueens verify 3 --sample 1000
  nqueens verify 3 --all --kernel avx2`,
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, st *store.Store, run store.Run) error {
			config, err := compute.config()
			if err != nil {
				return err
			}
			if sample < 1 {
				return usageErrorf("--sample must be at least 1, not %d", sample)
			}
			if all {
				sample = run.Tasks()
			}
			result, err := verifyRun(cmd, st, run.ID, sample, config)
			if err != nil {
				return err
			}
			return printVerification(cmd, result, asJSON)
		}),
	}
	compute.register(cmd)
	cmd.Flags().Int64Var(&sample, "sample", defaultSample, "recount `K` subtotals drawn at random")
	cmd.Flags().BoolVar(&all, "all", false, "recount every subtotal")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	cmd.MarkFlagsMutuallyExclusive("sample", "all")
	return cmd
}

func verifyRun(cmd *cobra.Command, st *store.Store, id, sample int64, config worker.Config) (verifyReport, error) {
	ctx, result := cmd.Context(), verifyReport{Run: id}
	before, err := aggregator.Settle(ctx, st, id)
	if err != nil {
		return result, err
	}
	if before.Progress.TasksDone == 0 {
		return result, fmt.Errorf("run %d has no subtotals to verify yet", id)
	}
	w, err := worker.New(ctx, st, config)
	if err != nil {
		return result, err
	}
	sample = min(sample, before.Progress.TasksDone)
	var disagreed []int64
	bar, start := newProgressBar(cmd.ErrOrStderr()), time.Now()
	err = w.Recount(ctx, before, drawSample(st.Accepted(ctx, id), sample, before.Progress.TasksDone), func(stored, fresh store.Answer) {
		result.Recounted++
		if fresh.Kernel == stored.Kernel {
			result.SameKernel++
		}
		if fresh.Subtotal.Cmp(stored.Subtotal) != 0 {
			disagreed = append(disagreed, stored.Task)
		}
		bar.draw(result.Recounted, sample, time.Since(start).Seconds()*float64(sample-result.Recounted)/float64(result.Recounted))
	})
	bar.clear()
	// Even an interrupted check must not leave a disputed total standing.
	run, settleErr := aggregator.Settle(context.WithoutCancel(ctx), st, id)
	if err = cmp.Or(err, settleErr); err != nil {
		return result, err
	}
	if before.State == store.Done && run.State == store.Running && run.Mode == store.Local {
		// A run that fails here is reported by its state.
		if run, err = computeRun(cmd, st, run, config); err != nil && run.State != store.Failed {
			return result, err
		}
	}
	slices.Sort(disagreed)
	answers, err := st.Answers(ctx, id, disagreed...)
	result.Disagreed, result.Disputes = int64(len(disagreed)), report.Disputes(answers)
	result.OK = len(disagreed) == 0
	result.State, result.Count = run.State, report.Summarize(run).Count
	return result, err
}

// drawSample picks size of the total answers, each with equal chance, in one pass.
func drawSample(answers iter.Seq2[store.Answer, error], size, total int64) iter.Seq2[store.Answer, error] {
	return func(yield func(store.Answer, error) bool) {
		for answer, err := range answers {
			if err != nil || rand.Int64N(total) < size {
				if size--; !yield(answer, err) || size == 0 {
					return
				}
			}
			total--
		}
	}
}

func printVerification(cmd *cobra.Command, result verifyReport, asJSON bool) error {
	out := cmd.OutOrStdout()
	if asJSON {
		if err := printJSON(out, result); err != nil {
			return err
		}
	} else {
		for _, dispute := range result.Disputes {
			fmt.Fprintln(out, describeDispute(dispute))
		}
		if result.Disagreed == 0 {
			fmt.Fprintf(out, "Recounted %s of run %d; all agree.\n", report.Quantity(result.Recounted, "subtotal"), result.Run)
		}
	}
	if result.SameKernel > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%d of the recounts used the same kernel as the stored subtotal.\n", result.SameKernel)
	}
	if result.Disagreed == 0 {
		return nil
	}
	outcome := fmt.Sprintf("a further count settles each; see nqueens status %d", result.Run)
	if result.Count != "" {
		outcome = "further counts settled them, and the count is " + result.Count
	}
	return fmt.Errorf("%d of %s disagreed; %s", result.Disagreed, report.Quantity(result.Recounted, "recount"), outcome)
}
