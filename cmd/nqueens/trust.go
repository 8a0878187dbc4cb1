package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

// withHost makes the body of a command whose one argument is a host.
func withHost(body func(cmd *cobra.Command, db *store.DB, host string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		db, err := openExistingStore(cmd, forWriting)
		if err != nil {
			return err
		}
		defer db.Close()
		return body(cmd, db, strings.TrimSpace(args[0]))
	}
}

// withHosts is withHost, but the name of a token of one's own also stands for each of its machines.
func withHosts(body func(cmd *cobra.Command, db *store.DB, host string) error) func(*cobra.Command, []string) error {
	return withHost(func(cmd *cobra.Command, db *store.DB, name string) error {
		hosts, err := coordinator.HostsNamed(cmd.Context(), db, name)
		for _, host := range hosts {
			err = errors.Join(err, body(cmd, db, host))
		}
		return err
	})
}

func newDistrustCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "distrust HOST",
		Short: "Withdraw a host's subtotals and have their tasks counted again",
		Long: `Withdraw all of a host's subtotals and have their tasks counted again, reopening
finished runs if need be. The host's workers get no more work until it is trusted again.
The name of a token of your own stands for all its machines.`,
		Example:           "  nqueens workers distrust rack3-node7",
		Args:              oneArgument(aHost),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withHosts(func(cmd *cobra.Command, db *store.DB, host string) error {
			stderr := cmd.ErrOrStderr()
			if err := checkKnown(cmd, db, host); err != nil {
				return err
			}
			subtotals, cost, err := coordinator.DistrustCost(cmd.Context(), db, host)
			if err != nil {
				return err
			}
			fmt.Fprintf(stderr, "Withdrawing the host's subtotals. About %s must be counted again, which takes about %s of CPU time.\n",
				wording.Quantity(cost.Tasks, "task"), wording.Seconds(cost.CPUSeconds))
			bar := newRecountBar(stderr, subtotals)
			revisions, err := coordinator.Distrust(cmd.Context(), db, host, bar.advance)
			bar.clear()
			printRevisions(stderr, "withdrew", revisions)
			if err == nil {
				fmt.Fprintf(stderr, "Host %s is distrusted. nqueens workers trust lets it work again, and with --restore brings its subtotals back.\n", wording.Printable(host))
			}
			return err
		}),
	}
}

func printRevisions(w io.Writer, verb string, revisions []coordinator.Revision) {
	for _, r := range revisions {
		next := ""
		if r.Run.State != model.Done && (r.Run.Mode == model.Local || r.Run.State != model.Running) {
			next = fmt.Sprintf("; finish it with nqueens resume %d", r.Run.ID)
		}
		fmt.Fprintf(w, "Run %d: %s %s%s.\n", r.Run.ID, verb, wording.Quantity(int64(r.Answers), "subtotal"), next)
	}
}

func newTrustCommand() *cobra.Command {
	var restore bool
	cmd := &cobra.Command{
		Use:   "trust HOST",
		Short: "Let a distrusted or suspect host work as any other",
		Long: `Let a distrusted host work again, as after a repair. Its withdrawn subtotals stay withdrawn.
A suspect host is cleared too, once all its subtotals have been confirmed or withdrawn.

With --restore, undo a distrust that was a mistake: its subtotals come back, and it is as suspect as it was.`,
		Example:           "  nqueens workers trust rack3-node7\n  nqueens workers trust rack3-node7 --restore",
		Args:              oneArgument(aHost),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withHosts(func(cmd *cobra.Command, db *store.DB, host string) error {
			if restore {
				return restoreHost(cmd, db, host)
			}
			return trustHost(cmd, db, host)
		}),
	}
	cmd.Flags().BoolVar(&restore, "restore", false, "bring back the subtotals that distrust withdrew")
	return cmd
}

func trustHost(cmd *cobra.Command, db *store.DB, host string) error {
	found, err := coordinator.Trust(cmd.Context(), db, host)
	switch name := wording.Printable(host); {
	case err != nil:
		return err
	case !found.WasDistrusted && !found.WasSuspect:
		return fmt.Errorf("host %q is not distrusted or suspect; nqueens workers names those that are", host)
	case !found.WasDistrusted && found.Owing != nil:
		return fmt.Errorf("host %q stays suspect while it has unconfirmed subtotals; first finish or delete run %d", host, found.Owing[0])
	case found.WasDistrusted:
		fmt.Fprintf(cmd.ErrOrStderr(), "Host %s may work again. If it was never at fault, add --restore to bring its subtotals back.\n", name)
	default:
		fmt.Fprintf(cmd.ErrOrStderr(), "Host %s is no longer suspect, except in the runs where it lost.\n", name)
	}
	return nil
}

func restoreHost(cmd *cobra.Command, db *store.DB, host string) error {
	if err := checkKnown(cmd, db, host); err != nil {
		return err
	}
	revisions, err := coordinator.Restore(cmd.Context(), db, host, nil)
	printRevisions(cmd.ErrOrStderr(), "restored", revisions)
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Host %s may work again, and none of its subtotals is withdrawn.\n", wording.Printable(host))
	}
	return err
}

func checkKnown(cmd *cobra.Command, db *store.DB, host string) error {
	known, err := db.KnowsHost(cmd.Context(), host)
	if err == nil && !known {
		return fmt.Errorf("no worker and no subtotal is from host %q; nqueens workers and nqueens status name the hosts", host)
	}
	return err
}
