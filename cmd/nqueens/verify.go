package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

const defaultSample = "20"

type verifyReport struct {
	OK        bool  `json:"ok"`
	Run       int64 `json:"run"`
	Recounted int64 `json:"recounted"`
	// SameKernel counts the recounts that used the kernel of the stored subtotal.
	SameKernel int64 `json:"same_kernel"`
	Disagreed  int64 `json:"disagreed"`
	// Outvoted counts the disagreements that this machine lost.
	Outvoted    int64            `json:"outvoted"`
	Interrupted bool             `json:"interrupted,omitempty"`
	Disputes    []report.Dispute `json:"disputes"`
	State       model.State      `json:"state"`
	Count       string           `json:"count,omitempty"`
	InQuestion  string           `json:"in_question,omitempty"`

	host        string
	disputeOpen bool
	failure     string
}

func newVerifyCommand() *cobra.Command {
	var compute computeFlags
	var sampleText string
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "verify RUN",
		Short: "Recount stored subtotals on this machine",
		Long: `Recount stored subtotals on this machine, and every open dispute with them. The exit
code is 1 if any disagrees, or if the run's total is in question.

The host that made a subtotal recounts it with another kernel; any other host uses a fast one.
A disagreement becomes a dispute. A local run that was done is then finished again at once.`,
		Example: `  nqueens verify 3
  nqueens verify 3 --sample 1000
  nqueens verify 3 --all --kernel avx2`,
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRun(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			config, err := compute.config(cmd, workload{spec: &run.Spec, recounts: true})
			if err != nil {
				return err
			}
			sample, err := parseTaskCount("--sample", sampleText)
			if err != nil {
				return err
			}
			if sample < 1 {
				return usageErrorf("--sample must be at least 1, not %d", sample)
			}
			if all || sample > run.Tasks() {
				sample = run.Tasks()
			}
			result, err := verifyRun(cmd, db, run, sample, config)
			if err != nil {
				return err
			}
			return printVerification(cmd, result, asJSON)
		}),
	}
	compute.register(cmd)
	cmd.Flags().StringVar(&sampleText, "sample", defaultSample, "recount `K` subtotals drawn at random, or all")
	cmd.Flags().BoolVar(&all, "all", false, "recount every subtotal")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	cmd.MarkFlagsMutuallyExclusive("sample", "all")
	return cmd
}

func verifyRun(cmd *cobra.Command, db *store.DB, run model.Run, sample int64, config worker.Config) (verifyReport, error) {
	ctx, notes := cmd.Context(), cmd.ErrOrStderr()
	w, err := source.NewWorker(ctx, db, config)
	if err != nil {
		return verifyReport{}, err
	}
	v, err := local.PlanVerification(ctx, db, w, run, sample)
	if err != nil {
		return verifyReport{}, err
	}
	if status, err := report.RunStatus(ctx, db, run.RunKey); err == nil {
		noteDamage(notes, status)
	}
	plan, err := db.Plan(run)
	if err != nil {
		return verifyReport{}, err
	}
	announceRecounts(notes, v.Cost, w.Config, plan)
	bar := newRecountBar(notes, v.Tasks)
	found, err := local.Verify(ctx, db, w, v, func() { bar.advance(v.Recounted) }, func(reopened model.Run) (coordinator.Standing, error) {
		bar.clear()
		return computeRun(cmd, db, reopened, config)
	})
	bar.clear()
	summary := report.Summarize(found.Standing)
	result := verifyReport{
		Run: run.ID, Recounted: v.Recounted, SameKernel: v.SameKernel, Disagreed: found.Disagreed, Outvoted: found.Outvoted,
		Interrupted: ctx.Err() != nil, Disputes: report.Disputes(found.Answers), State: found.State, Count: summary.Count,
		InQuestion: summary.InQuestion, host: w.Host, disputeOpen: found.Open, failure: found.Failure,
	}
	result.OK = result.Disagreed == 0 && !result.Interrupted && !found.Open && result.InQuestion == ""
	return result, err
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
		if result.OK {
			fmt.Fprintf(out, "Recounted %s of run %d; all agree.\n", wording.Quantity(result.Recounted, "subtotal"), result.Run)
		}
	}
	if result.SameKernel > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "%d of the recounts used the same kernel as the stored subtotal.\n", result.SameKernel)
	}
	switch {
	case result.OK:
		return nil
	case result.Interrupted:
		return interruptedError{"so far " + result.outcome()}
	}
	return errors.New(result.outcome())
}

func (r verifyReport) outcome() string {
	parts := []string{fmt.Sprintf("%d of %s disagreed", r.Disagreed, wording.Quantity(r.Recounted, "recount"))}
	if r.Outvoted > 0 {
		parts = append(parts, fmt.Sprintf("this machine (%s) was outvoted on %d of them, so the fault is in this machine and not in the run",
			wording.Printable(r.host), r.Outvoted))
	}
	switch {
	case r.failure != "":
		parts = append(parts, "the run has no total: "+wording.Printable(r.failure))
	case r.disputeOpen:
		parts = append(parts, fmt.Sprintf("a dispute is open, and a further count must settle it; see nqueens status %d", r.Run))
	case r.InQuestion != "":
		parts = append(parts, "the run has no total: "+wording.Printable(r.InQuestion))
	case r.Disagreed > 0 && r.Count != "":
		parts = append(parts, "further counts settled them, and the count is "+r.Count)
	case r.Disagreed > 0:
		parts = append(parts, fmt.Sprintf("they are settled; see nqueens status %d", r.Run))
	}
	return strings.Join(parts, "; ")
}
