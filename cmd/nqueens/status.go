package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

const (
	watchInterval = time.Second
	// mostShown bounds each list in a status for people; JSON has more.
	mostShown = 10
)

func newStatusCommand() *cobra.Command {
	var watch, asJSON bool
	cmd := &cobra.Command{
		Use:   "status RUN",
		Short: "Show a run's progress, or why it is not moving",
		Example: `  nqueens status 3
  nqueens status 3 --watch
  nqueens status 3 --json`,
		Args:              oneArgument(aRun),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withRunToRead(func(cmd *cobra.Command, db *store.DB, run model.Run) error {
			out := cmd.OutOrStdout()
			if watch {
				return watchStatus(cmd, db, run, asJSON)
			}
			status, err := report.RunStatus(cmd.Context(), db, run.RunKey)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(out, status)
			}
			return printStatus(out, status)
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "show it again every second until the run ends")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object; with --watch, one a line")
	return cmd
}

func watchStatus(cmd *cobra.Command, db *store.DB, run model.Run, asJSON bool) error {
	const clearScreen = "\x1b[H\x1b[2J"
	out := cmd.OutOrStdout()
	notes := newProgressBar(cmd.ErrOrStderr())
	pause := func() time.Duration { return watchInterval }
	return followRun(cmd, db, run.RunKey, notes, pause, func(status report.Status) error {
		notes.say("")
		if asJSON {
			return json.NewEncoder(out).Encode(status)
		}
		if terminalWidth(out) > 0 {
			fmt.Fprint(out, clearScreen)
		} else {
			defer fmt.Fprintln(out)
		}
		return printStatus(out, status)
	})
}

// followRun shows a run's status until it is done, cancelled or failed. It outlasts an outage of the database.
func followRun(cmd *cobra.Command, db *store.DB, run model.RunKey, notes *progressBar, pause func() time.Duration, show func(report.Status) error) error {
	ctx := cmd.Context()
	for reachable := true; ; {
		status, err := currentStatus(cmd, db, run)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, model.ErrNoRun):
			return runGone(run)
		case err == nil:
			if err := show(status); err != nil || status.State != model.Running && status.State != model.Paused {
				return err
			}
		case reachable:
			notes.say(fmt.Sprintf("Waiting for the database: %v.", err))
		}
		reachable = err == nil
		select {
		case <-ctx.Done():
		case <-time.After(pause()):
		}
	}
}

// currentStatus opens the database afresh if db is only a copy of it.
func currentStatus(cmd *cobra.Command, db *store.DB, run model.RunKey) (status report.Status, err error) {
	if db.IsCopy() {
		if db, err = openExistingStore(cmd, forReading); err != nil {
			return status, err
		}
		defer db.Close()
	}
	return report.RunStatus(cmd.Context(), db, run)
}

func printStatus(out io.Writer, s report.Status) error {
	table := newTable(out)
	line := func(label, format string, args ...any) { fmt.Fprintf(table, label+"\t"+format+"\n", args...) }
	line("run", "%s", strings.TrimSpace(fmt.Sprintf("%d %s", s.ID, wording.Printable(s.Name))))
	line("problem", "%s", s.Question())
	line("method", "%s, plan version %d", s.Method, s.Version)
	if s.Mode == model.Queued {
		line("mode", "queued, priority %d, redundancy %g", s.Priority, s.Redundancy)
	} else if s.Redundancy > 0 {
		line("mode", "%s, redundancy %g", s.Mode, s.Redundancy)
	} else {
		line("mode", "%s", s.Mode)
	}
	line("state", "%s", s.State)
	if s.Stalled != "" {
		line("not moving", "%s", wording.Printable(s.Stalled))
	}
	if s.InQuestion != "" {
		line("no total", "%s", wording.Printable(s.InQuestion))
	}
	if s.TasksRunning > 0 {
		line("progress", "%s, %d under way", formatProgress(s.TasksDone, s.Tasks), s.TasksRunning)
	} else {
		line("progress", "%s", formatProgress(s.TasksDone, s.Tasks))
	}
	if s.TasksConfirmed > 0 || s.Redundancy > 0 {
		line("confirmed", "%s, by another host or kernel", wording.Quantity(s.TasksConfirmed, "task"))
	}
	line("CPU time", "%s", wording.Seconds(max(s.CPUSeconds-s.CardSeconds, 0)))
	if s.CardSeconds > 0 {
		line("card time", "%s", wording.Seconds(s.CardSeconds))
	}
	if s.SecondsLeft > 0 {
		line("time left", "%s", wording.Seconds(s.SecondsLeft))
	}
	if p := s.Projected; p != nil {
		line("projected", "%s (95%% interval %s to %s)", p.Count, p.Low, p.High)
	}
	switch {
	case s.Differs():
		line("count", "%s (%s)", s.Count, strings.Replace(s.Finding(), "disagrees", "DISAGREES", 1))
	case s.Agrees != nil:
		line("count", "%s (agrees with the published value)", s.Count)
	case s.Made():
		line("count", "%s (%s)", s.Count, s.Finding())
	case s.Count != "":
		line("count", "%s", s.Count)
	}
	printSome(table, "certificate", s.Certificates, describeCertificate)
	printSome(table, "host", s.Hosts, func(h report.Host) string {
		return fmt.Sprintf("%s: %s, %s", wording.Printable(h.Host), wording.Quantity(h.Tasks, "task"), wording.Seconds(h.CPUSeconds))
	})
	printSome(table, "lapse", s.Lapsed, describeLapse)
	printSome(table, "failure", s.Failures, func(f report.Failure) string {
		return fmt.Sprintf("task %d, %s, last on %s: %s", f.Task, wording.Quantity(f.Failures, "time"), wording.Printable(f.Host), wording.Printable(f.Error))
	})
	printSome(table, "dispute", s.Disputes, describeDispute)
	printSome(table, "damage", s.Damaged, describeDamage)
	return table.Flush()
}

func printSome[T any](table io.Writer, label string, items []T, describe func(T) string) {
	for _, item := range items[:min(len(items), mostShown)] {
		fmt.Fprintf(table, "%s\t%s\n", label, describe(item))
	}
	if len(items) > mostShown {
		fmt.Fprintf(table, "%s\tand more; see --json\n", label)
	}
}

func describeDispute(dispute report.Dispute) string {
	state := "open"
	if dispute.Settled {
		state = "settled"
	}
	sides := make([]string, len(dispute.Answers))
	for i, a := range dispute.Answers {
		sides[i] = fmt.Sprintf("%s from %s (%s, %s)", a.Count, wording.Printable(a.Host), wording.Printable(string(a.Kernel)), a.Verdict)
	}
	return fmt.Sprintf("task %d, %s: %s", dispute.Task, state, strings.Join(sides, "; "))
}
