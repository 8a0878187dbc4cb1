package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/aggregator"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

func newWorkersCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "workers",
		Short:   "List the live workers, and those lost in the last hour",
		Example: "  nqueens workers\n  nqueens workers distrust rack3-node7",
		RunE: func(cmd *cobra.Command, _ []string) error {
			st, err := openExistingStore(cmd)
			if err != nil {
				return listNothing(cmd, err, "workers", asJSON)
			}
			defer st.Close()
			cluster, err := report.Workers(cmd.Context(), st)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), cluster.Workers)
			}
			return printWorkers(cmd, st, cluster.Workers)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	cmd.AddCommand(newDistrustCommand(), newTrustCommand())
	return cmd
}

func printWorkers(cmd *cobra.Command, st *store.Store, workers []report.Worker) error {
	distrusted, err := st.Distrusted(cmd.Context())
	if err != nil {
		return err
	}
	if len(distrusted) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Distrusted hosts: %s.\n", report.Printable(strings.Join(distrusted, ", ")))
	}
	if len(workers) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "There are no workers; start one with nqueens worker.")
		return nil
	}
	table := newTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "HOST\tPID\tSTATE\tKERNEL\tTHREADS\tTASKS\tTASKS/S\tBUILD\tLAST SEEN")
	for _, w := range workers {
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%d\t%d\t%.2f\t%s\t%s ago\n", report.Printable(w.Host), w.PID, w.State, report.Printable(string(w.Kernel)),
			w.Threads, w.TasksDone, w.Rate, report.Printable(w.Build), report.FormatSeconds(max(time.Since(w.LastSeen).Seconds(), 0)))
	}
	return table.Flush()
}

// withHost makes the body of a command whose one argument is a host.
func withHost(body func(cmd *cobra.Command, st *store.Store, host string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		st, err := openExistingStore(cmd)
		if err != nil {
			return err
		}
		defer st.Close()
		return body(cmd, st, strings.TrimSpace(args[0]))
	}
}

func newDistrustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "distrust HOST",
		Short: "Withdraw a host's subtotals and have their tasks counted again",
		Long: `Withdraw all of a host's subtotals and have their tasks counted again, reopening
finished runs if need be. The host's workers get no more work until it is trusted again.`,
		Example:           "  nqueens workers distrust rack3-node7",
		Args:              oneArgument(aHost),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withHost(func(cmd *cobra.Command, st *store.Store, host string) error {
			stderr := cmd.ErrOrStderr()
			known, err := st.KnowsHost(cmd.Context(), host)
			if err != nil {
				return err
			}
			if !known {
				return fmt.Errorf("no worker and no subtotal is from host %q; nqueens workers and nqueens status name the hosts", host)
			}
			withdrawals, err := aggregator.Distrust(cmd.Context(), st, host)
			for _, w := range withdrawals {
				next := ""
				if w.Run.State != store.Done && (w.Run.Mode == store.Local || w.Run.State != store.Running) {
					next = fmt.Sprintf("; count them again with nqueens resume %d", w.Run.ID)
				}
				fmt.Fprintf(stderr, "Run %d: withdrew %s%s.\n", w.Run.ID, report.Quantity(int64(w.Answers), "subtotal"), next)
			}
			if err == nil {
				fmt.Fprintf(stderr, "Host %s is distrusted; nqueens workers trust lets it work again.\n", report.Printable(host))
			}
			return err
		}),
	}
}

func newTrustCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "trust HOST",
		Short:             "Let a distrusted host work again; its withdrawn subtotals stay withdrawn",
		Example:           "  nqueens workers trust rack3-node7",
		Args:              oneArgument(aHost),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withHost(func(cmd *cobra.Command, st *store.Store, host string) error {
			distrusted, err := st.Distrusted(cmd.Context())
			if err != nil {
				return err
			}
			if !slices.Contains(distrusted, host) {
				return fmt.Errorf("host %q is not distrusted; nqueens workers names those that are", host)
			}
			if err = st.SetDistrusted(cmd.Context(), host, false); err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Host %s may work again.\n", report.Printable(host))
			}
			return err
		}),
	}
}
