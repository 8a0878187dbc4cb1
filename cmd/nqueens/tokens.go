package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/store"
)

const aTokenName = "the token's name, such as its holder's"

func newTokensCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tokens",
		Short: "Make, list and revoke the tokens of machines that work through a gateway",
		Long: `A token lets any number of machines work through nqueens gateway.

A volunteer's token is one host, and its word alone never makes a total. So give one to
each person. Under a token of your own, each machine is a host, and is believed.`,
	}
	cmd.AddCommand(newCreateTokenCommand(), newOwnTokenCommand(), newListTokensCommand(), newRevokeTokenCommand())
	return cmd
}

// withTokens makes the body of a command on the cluster's tokens. Its argument, if it has one, is a name.
func withTokens(options store.Options, body func(cmd *cobra.Command, db *store.DB, name string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		name, err := cleanLabel("a token's name", strings.Join(args, ""))
		if err != nil {
			return err
		}
		if _, err := token.Parse(name); err == nil || len(args) > 0 && name == "" {
			return misuse(cmd, "%s needs %s, and not the token itself or nothing", cmd.Name(), aTokenName)
		}
		if !store.IsPostgres(namedDatabase(cmd)) {
			return usageErrorf("tokens are kept in a cluster's Postgres: give a postgres:// URL in --db or NQUEENS_DB")
		}
		db, err := store.Open(cmd.Context(), namedDatabase(cmd), options)
		if err != nil && options.ReadOnly {
			return listNothing(cmd, err, "tokens", cmd.Flag("json").Value.String() == "true")
		} else if err != nil {
			return err
		}
		defer db.Close()
		return body(cmd, db, name)
	}
}

func newCreateTokenCommand() *cobra.Command {
	var terms coordinator.TokenTerms
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a token, and print it once",
		Long: `Make a token, and print it. Only its hash is stored, so it cannot be shown again.
To replace one that was lost or leaked, revoke it and create it again under its name.
One that has expired can be created again at once.`,
		Example:           "  nqueens tokens create ada\n  nqueens tokens create rented --own --expires 30d",
		Args:              oneArgument(aTokenName),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withTokens(store.Options{}, func(cmd *cobra.Command, db *store.DB, name string) error {
			secret, err := coordinator.CreateToken(cmd.Context(), db, name, terms)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), secret.Reveal())
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&terms.Own, "own", false, "it is for machines that you own or rent: each is a host, NAME/MACHINE, and is believed")
	cmd.Flags().Var((*lifetime)(&terms.Lifetime), "expires", "shut it out after this time, such as 12h, 30d or 1y (default never)")
	return cmd
}

func newOwnTokenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "own NAME",
		Short: "Make a token your own, so that its machines are believed",
		Long: `Say that you own or rent a token's machines. Each becomes a host, NAME/MACHINE, and is
believed as a direct worker is, for the subtotals that it has given too. This cannot be undone.`,
		Example:           "  nqueens tokens own rented",
		Args:              oneArgument(aTokenName),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withTokens(forWriting, func(cmd *cobra.Command, db *store.DB, name string) error {
			t, err := findToken(cmd, db, name)
			if err != nil {
				return err
			}
			runs, err := coordinator.MakeOwn(cmd.Context(), db, t)
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Token %s is your own, and its subtotals in %s are believed.\n", wording.Printable(t.Name), wording.Quantity(int64(len(runs)), "run"))
			}
			return err
		}),
	}
}

func findToken(cmd *cobra.Command, db *store.DB, name string) (model.Token, error) {
	t, found, err := coordinator.FindToken(cmd.Context(), db, name)
	if err == nil && !found {
		err = fmt.Errorf("there is no token named %q; nqueens tokens list shows them", name)
	}
	return t, err
}

func newListTokensCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the tokens, and what each has contributed",
		Example: "  nqueens tokens list",
		Args:    noArguments,
		RunE: withTokens(forReading, func(cmd *cobra.Command, db *store.DB, _ string) error {
			tokens, err := report.Tokens(cmd.Context(), db)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), tokens)
			case len(tokens) == 0:
				fmt.Fprintln(cmd.ErrOrStderr(), "There are no tokens; make one with nqueens tokens create NAME.")
				return nil
			}
			table := newTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "NAME\tSTATE\tWORKERS\tTASKS\tCPU TIME\tCREATED\tMACHINES\tEXPIRES")
			for _, t := range tokens {
				machines, expires := "borrowed", "never"
				if !t.ExpiresAt.IsZero() {
					expires = t.ExpiresAt.Format(model.MinuteLayout)
				}
				if t.Own {
					machines = "own"
				}
				fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\t%s\t%s\t%s\n",
					wording.Printable(t.Name), t.State, t.Workers, t.Tasks, wording.Seconds(t.CPUSeconds), t.CreatedAt.Format(time.DateOnly), machines, expires)
			}
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	return cmd
}

func newRevokeTokenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "Shut a token out, and give its tasks to others",
		Long: `Shut a token out. Its workers stop within a minute, and its tasks go to others.
Its answers stay; nqueens workers distrust withdraws them.`,
		Example:           "  nqueens tokens revoke ada",
		Args:              oneArgument(aTokenName),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: withTokens(forWriting, func(cmd *cobra.Command, db *store.DB, name string) error {
			t, err := findToken(cmd, db, name)
			if err != nil {
				return err
			} else if t.Revoked() {
				fmt.Fprintf(cmd.ErrOrStderr(), "Token %s was already revoked.\n", wording.Printable(t.Name))
				return nil
			}
			freed, err := db.RevokeToken(cmd.Context(), t.ID)
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Token %s is revoked, and the %s that it held will go to others. Its answers stay; nqueens workers distrust withdraws them.\n",
					wording.Printable(t.Name), wording.Quantity(freed, "task"))
			}
			return err
		}),
	}
}
