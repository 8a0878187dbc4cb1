package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
)

// addServerFlags gives the flags no default, since help would print a password from the environment.
func addServerFlags(root *cobra.Command) {
	root.PersistentFlags().String("db", "", "the `DATABASE`: a SQLite file or postgres:// URL (default $NQUEENS_DB, or a file in your state directory)")
	root.PersistentFlags().String("redis", "", "a redis:// or rediss:// `URL`, for scheduler, worker and gateway (default $NQUEENS_REDIS)")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		// An unset variable in a script must not turn a command on the default database.
		if db := cmd.Flag("db"); db.Changed && strings.TrimSpace(db.Value.String()) == "" {
			return usageErrorf("--db is empty; name a database, or leave the flag out")
		}
		return nil
	}
}

// namedDatabase is the database that the user chose, or "".
func namedDatabase(cmd *cobra.Command) string {
	return expandHome(cmp.Or(cmd.Flag("db").Value.String(), os.Getenv("NQUEENS_DB")))
}

// stateDirectory holds the default database.
func stateDirectory() string { return filepath.Join(xdg.StateHome, "nqueens") }

func defaultDatabase() string { return filepath.Join(stateDirectory(), "nqueens.db") }

func databaseLocation(cmd *cobra.Command) string {
	return cmp.Or(namedDatabase(cmd), defaultDatabase())
}

func openStore(cmd *cobra.Command) (*store.DB, error) {
	return store.Open(cmd.Context(), databaseLocation(cmd), store.Options{})
}

// How a command that starts no run opens the database. A mistyped path then leaves no file behind.
var (
	forWriting = store.Options{MustExist: true}
	forReading = store.Options{ReadOnly: true, Upgrade: true}
)

func openExistingStore(cmd *cobra.Command, options store.Options) (*store.DB, error) {
	return store.Open(cmd.Context(), databaseLocation(cmd), options)
}

// listNothing succeeds if the only trouble is that the database has not been made yet.
func listNothing(cmd *cobra.Command, err error, what string, asJSON bool) error {
	if !errors.Is(err, store.ErrNoDatabase) {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "There are no %s, since %v.\n", what, err)
	if asJSON {
		return printJSON(cmd.OutOrStdout(), []struct{}{})
	}
	return nil
}

func needPostgres(cmd *cobra.Command) error {
	if location := namedDatabase(cmd); !store.IsPostgres(location) {
		return usageErrorf("%s needs Postgres: give a postgres:// URL in --db or NQUEENS_DB (nqueens count needs no server)", cmd.Name())
	}
	return nil
}

// openServers connects a service to Postgres and Redis.
func openServers(cmd *cobra.Command, options store.Options) (*store.DB, *queue.Queue, error) {
	if err := needPostgres(cmd); err != nil {
		return nil, nil, err
	}
	redisURL := cmp.Or(cmd.Flag("redis").Value.String(), os.Getenv("NQUEENS_REDIS"))
	if redisURL == "" {
		return nil, nil, usageErrorf("%s needs Redis: give a redis:// URL in --redis or NQUEENS_REDIS", cmd.Name())
	}
	db, err := store.Open(cmd.Context(), namedDatabase(cmd), options)
	if err != nil {
		return nil, nil, err
	}
	q, err := queue.Open(cmd.Context(), withPassword(redisURL, os.Getenv("NQUEENS_REDIS_PASSWORD")))
	if err != nil {
		db.Close()
		return nil, nil, err
	}
	return db, q, nil
}

// withPassword gives a password to a URL that has none, as PGPASSWORD does for
// Postgres. A malformed URL is left for its driver to explain.
func withPassword(address, password string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || password == "" {
		return address
	}
	if _, has := parsed.User.Password(); has {
		return address
	}
	parsed.User = url.UserPassword(parsed.User.Username(), password)
	return parsed.String()
}

type runBody func(cmd *cobra.Command, db *store.DB, run model.Run) error

// withRun makes the body of a command whose one argument is a run, which it may change.
func withRun(body runBody) func(*cobra.Command, []string) error {
	return withRunOpened(forWriting, func(cmd *cobra.Command, db *store.DB, run model.Run) error {
		standing, err := coordinator.Confirm(cmd.Context(), db, run.RunKey)
		if err != nil {
			return err
		}
		return body(cmd, db, standing.Run)
	})
}

// withRunToRead is withRun for a command that never writes. The run has not been through the gate.
func withRunToRead(body runBody) func(*cobra.Command, []string) error {
	return withRunOpened(forReading, body)
}

func withRunOpened(options store.Options, body runBody) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		db, err := openExistingStore(cmd, options)
		if errors.Is(err, store.ErrNoDatabase) {
			return fmt.Errorf("there is no run %q, since %w", args[0], err)
		}
		if err != nil {
			return err
		}
		defer db.Close()
		run, err := findRun(cmd.Context(), db, args[0])
		if err != nil {
			return err
		}
		return body(cmd, db, run)
	}
}

func findRun(ctx context.Context, db *store.DB, text string) (model.Run, error) {
	run, err := coordinator.FindRun(ctx, db, text)
	if errors.Is(err, model.ErrNoRun) {
		err = fmt.Errorf("there is no run %q in %s; nqueens runs lists them", strings.TrimSpace(text), db)
	}
	return run, err
}
