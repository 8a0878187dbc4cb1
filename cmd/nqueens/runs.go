package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
)

func newRunsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "runs",
		Short:   "List the runs in the database",
		Example: "  nqueens runs\n  nqueens runs --json",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := openExistingStore(cmd, forReading)
			if err != nil {
				return listNothing(cmd, err, "runs", asJSON)
			}
			defer db.Close()
			runs, err := report.Runs(cmd.Context(), db)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), runs)
			}
			if len(runs) == 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "There are no runs in %s.\n", db)
				return nil
			}
			table := newTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "RUN\tNAME\tPROBLEM\tMETHOD\tMODE\tSTATE\tPROGRESS\tCOUNT")
			for _, run := range runs {
				state := string(run.State)
				if run.State == model.Running && run.Stalled != "" {
					state += " (stalled)"
				}
				count := cmp.Or(run.Count, "-")
				if run.InQuestion != "" {
					count = "in question: " + wording.Printable(run.InQuestion)
				} else if run.Differs() {
					count += " (" + strings.Replace(run.Finding(), "disagrees", "DISAGREES", 1) + ")"
				}
				fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", run.ID, cmp.Or(wording.Printable(run.Name), "-"), run.Question(),
					run.Method, run.Mode, state, wording.Percent(run.TasksDone, run.Tasks), count)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	return cmd
}
