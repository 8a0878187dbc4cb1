package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

// printResult prints a finished run: its count alone, or its status as JSON.
func printResult(cmd *cobra.Command, db *store.DB, run model.RunKey, asJSON bool) error {
	status, err := currentStatus(cmd, db, run)
	if errors.Is(err, model.ErrNoRun) {
		return runGone(run)
	}
	if err != nil {
		return err
	}
	if status.State != model.Done {
		return fmt.Errorf("run %d was reopened by another process; see nqueens status %d", run.ID, run.ID)
	}
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	wrong := status.Differs()
	switch {
	case asJSON:
		err = printJSON(stdout, status)
	case status.Shard != "":
		fmt.Fprintf(stderr, "Run %d is a shard, so it has no total; nqueens export %d prints its subtotals.\n", run.ID, run.ID)
	case !wrong && status.InQuestion == "":
		_, err = fmt.Fprintln(stdout, status.Count)
	}
	if status.InQuestion != "" {
		return inQuestion(status.Run)
	}
	if wrong {
		return disagreement(status.Run)
	}
	noteDamage(stderr, status)
	if len(status.Disputes) > 0 {
		fmt.Fprintf(stderr, "Some subtotals were disputed and settled; nqueens status %d names the tasks and hosts.\n", run.ID)
	}
	if status.Redundancy > 0 && status.TasksConfirmed == 0 {
		fmt.Fprintf(stderr, "Despite the redundancy, no other host or kernel has confirmed any subtotal; nqueens verify %d recounts some here.\n", run.ID)
	}
	if status.DoubleCheck && status.Count != "" {
		fmt.Fprintln(stderr, "Both passes of the double check agree.")
	}
	if status.Made() {
		fmt.Fprintf(stderr, "The result %s.\n", status.Finding())
	}
	for _, host := range status.Lapsed {
		fmt.Fprintf(stderr, "Note: %s.\n", describeLapse(host))
	}
	return err
}

// printRunJSON prints a run's status as it is now.
func printRunJSON(cmd *cobra.Command, db *store.DB, run model.Run) error {
	status, err := report.RunStatus(cmd.Context(), db, run.RunKey)
	if err != nil {
		return fmt.Errorf("run %d is %s, but: %w", run.ID, run.State, err)
	}
	return printJSON(cmd.OutOrStdout(), status)
}

func disagreement(run report.Run) error {
	return fmt.Errorf("run %d counted %s, which %s; look for the fault with nqueens verify %[1]d --all", run.ID, run.Count, run.Finding())
}

func describeLapse(host string) string {
	return fmt.Sprintf("%s let a loan lapse and has answered nothing since, so no run waits for it", wording.Printable(host))
}

func inQuestion(run report.Run) error {
	return fmt.Errorf("run %d has no total: %s", run.ID, wording.Printable(run.InQuestion))
}

func noteDamage(w io.Writer, status report.Status) {
	for _, damage := range status.Damaged[:min(len(status.Damaged), mostShown)] {
		fmt.Fprintf(w, "Run %d: %s.\n", status.ID, describeDamage(damage))
	}
}

func describeDamage(d report.Damage) string {
	return fmt.Sprintf("the stored subtotal of task %d from %s was damaged, and was set aside to be counted again", d.Task, wording.Printable(d.Host))
}
