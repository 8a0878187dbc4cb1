package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

func newWorkersCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "workers",
		Short:   "List the live workers, and those lost in the last hour",
		Example: "  nqueens workers\n  nqueens workers drain rack3-node7\n  nqueens workers distrust rack3-node7",
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := openExistingStore(cmd, forReading)
			if err != nil {
				return listNothing(cmd, err, "workers", asJSON)
			}
			defer db.Close()
			cluster, err := report.Workers(cmd.Context(), db)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), cluster.Workers)
			}
			return printWorkers(cmd, cluster)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	cmd.AddCommand(newDistrustCommand(), newTrustCommand(), newDrainCommand())
	return cmd
}

func printWorkers(cmd *cobra.Command, cluster report.Cluster) error {
	if len(cluster.Distrusted) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Distrusted hosts: %s.\n", wording.Printable(strings.Join(cluster.Distrusted, ", ")))
	}
	if len(cluster.Suspects) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Suspect hosts, whose subtotals are all counted twice: %s.\n", wording.Printable(strings.Join(cluster.Suspects, ", ")))
	}
	for _, host := range cluster.Lapsed {
		fmt.Fprintf(cmd.ErrOrStderr(), "Note: %s.\n", describeLapse(host))
	}
	workers := cluster.Workers
	if len(workers) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "There are no workers; start one with nqueens worker.")
		return nil
	}
	table := newTable(cmd.OutOrStdout())
	fmt.Fprintln(table, "HOST\tPID\tSTATE\tKERNEL\tTHREADS\tTASKS\tTASKS/S\tBUILD\tLAST SEEN")
	for _, w := range workers {
		host := w.Host
		if w.MachineDiffers() {
			host += " (" + w.Machine + ")"
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%d\t%d\t%.2f\t%s\t%s ago\n", wording.Printable(host), w.PID, w.State, wording.Printable(string(w.Kernel)),
			w.Threads, w.TasksDone, w.Rate, wording.Printable(w.Build), wording.Seconds(w.SilentSeconds))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, w := range workers {
		if w.Trouble != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "Worker %d on %s %s.\n", w.PID, wording.Printable(w.Host), w.Trouble)
		}
	}
	return nil
}

func newDrainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "drain HOST",
		Short: "Have a host's workers finish their tasks and exit",
		Long: `Have the workers that are now running on a host, or under a token, finish the tasks
under way and exit. They hear of it at their next heartbeat. One started later works as usual.`,
		Example:           "  nqueens workers drain rack3-node7",
		Args:              oneArgument(aHost),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withHost(func(cmd *cobra.Command, db *store.DB, host string) error {
			drained, err := db.Drain(cmd.Context(), host)
			if err != nil {
				return err
			}
			if drained == 0 {
				return fmt.Errorf("host %q has no live worker; nqueens workers lists them, and for one shown as HOST (MACHINE) leave out the machine", host)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Draining %s on %s; nqueens workers lists each until it has exited.\n", wording.Quantity(drained, "worker"), wording.Printable(host))
			return nil
		}),
	}
}
