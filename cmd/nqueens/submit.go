package main

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const worthAWarning = 365 * 24 * time.Hour

func newSubmitCommand() *cobra.Command {
	var problem problemFlags
	var wait, asJSON bool
	settings := model.Settings{Mode: model.Queued}
	cmd := &cobra.Command{
		Use:   "submit N",
		Short: "Queue a count for the cluster",
		Long:  "Queue a count for the cluster, and print the run's ID. With --wait, print the count instead.",
		Example: `  nqueens submit 24 --name q24 --redundancy 0.05
  nqueens submit 18 --priority 1 --wait`,
		Args:              sizeOrInstance,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := problem.plan(cmd, args)
			if err != nil {
				return err
			}
			if err := checkSettings(&settings); err != nil {
				return err
			}
			if err := needPostgres(cmd); err != nil {
				return err
			}
			db, err := openStore(cmd)
			if err != nil {
				return err
			}
			defer db.Close()
			if err := warnOfNamesake(cmd, db, settings.Name); err != nil {
				return err
			}
			if err := noteTokens(cmd, db, plan.Spec()); err != nil {
				return err
			}
			run, err := db.CreateRun(cmd.Context(), plan, settings)
			if err != nil {
				return err
			}
			problem.noteDoubleCheck(cmd, run)
			if seconds := plan.RoughCPUSeconds(); seconds > worthAWarning.Seconds() {
				fmt.Fprintf(cmd.ErrOrStderr(), "Run %d will take roughly %s of CPU time; nqueens estimate measures that.\n", run.ID, wording.Seconds(seconds))
			}
			if wait {
				fmt.Fprintf(cmd.ErrOrStderr(), "Submitted run %d.\n", run.ID)
				return waitForRun(cmd, db, run, asJSON)
			}
			if !asJSON {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), run.ID)
				return err
			}
			return printRunJSON(cmd, db, run)
		},
	}
	problem.register(cmd)
	registerSettings(cmd, &settings)
	flags := cmd.Flags()
	flags.BoolVar(&wait, "wait", false, "wait for the run and print its count")
	flags.BoolVar(&asJSON, "json", false, "print the run's status as JSON")
	return cmd
}

func registerSettings(cmd *cobra.Command, settings *model.Settings) {
	flags := cmd.Flags()
	flags.StringVar(&settings.Name, "name", "", "a `NAME` that commands take in place of the run's ID")
	flags.Int64Var(&settings.Priority, "priority", 0, "runs with a higher `P` go first")
	flags.Float64Var(&settings.Redundancy, "redundancy", 0, "count this `FRACTION` of each host's subtotals again, on another host if there is one")
}

func warnOfNamesake(cmd *cobra.Command, db *store.DB, name string) error {
	if name == "" {
		return nil
	}
	runs, err := db.Runs(cmd.Context())
	if i := slices.IndexFunc(runs, func(run model.Run) bool { return run.Name == name }); i >= 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Run %d is also named %q, so commands will need their IDs.\n", runs[i].ID, name)
	}
	return err
}

func noteTokens(cmd *cobra.Command, db *store.DB, spec search.Spec) error {
	if spec.DoubleCheck {
		return nil
	}
	tokens, err := db.Tokens(cmd.Context())
	if slices.ContainsFunc(tokens, func(t model.Token) bool { return t.Valid() && !t.Own }) {
		fmt.Fprintln(cmd.ErrOrStderr(), "Each subtotal from a volunteer's token will be counted again by another host. For the same cost, --double-check catches more.")
	}
	return err
}

func checkRedundancy(fraction float64) error {
	if !(fraction >= 0 && fraction <= 1) {
		return usageErrorf("--redundancy must be a fraction from 0 to 1, not %v", fraction)
	}
	return nil
}

func checkSettings(settings *model.Settings) (err error) {
	if err := checkRedundancy(settings.Redundancy); err != nil {
		return err
	}
	if settings.Name, err = cleanLabel("--name", settings.Name); err != nil {
		return err
	}
	if _, err := strconv.ParseInt(settings.Name, 10, 64); err == nil {
		return usageErrorf("--name cannot be a number, which would be taken for a run's ID")
	}
	return nil
}
