package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/store"
)

// addServerFlags gives the flags no default, since help would print a password from the environment.
func addServerFlags(root *cobra.Command) {
	root.PersistentFlags().String("db", "", "SQLite file or postgres:// URL (default $NQUEENS_DB, or a file in your state directory)")
	root.PersistentFlags().String("redis", "", "redis:// or rediss:// URL, for scheduler and worker (default $NQUEENS_REDIS)")
}

// namedDatabase is the database that the user chose, or "".
func namedDatabase(cmd *cobra.Command) string {
	return cmp.Or(cmd.Flag("db").Value.String(), os.Getenv("NQUEENS_DB"))
}

// stateDirectory holds the default database.
func stateDirectory() string { return filepath.Join(xdg.StateHome, "nqueens") }

func defaultDatabase() string { return filepath.Join(stateDirectory(), "nqueens.db") }

func databaseLocation(cmd *cobra.Command) string {
	return cmp.Or(namedDatabase(cmd), defaultDatabase())
}

func openStore(cmd *cobra.Command) (*store.Store, error) {
	return store.Open(cmd.Context(), databaseLocation(cmd), store.Options{})
}

func needPostgres(cmd *cobra.Command) error {
	if location := namedDatabase(cmd); !store.IsPostgres(location) {
		return usageErrorf("%s needs Postgres: give a postgres:// URL in --db or NQUEENS_DB (nqueens count needs no server)", cmd.Name())
	}
	return nil
}

// openServers connects a service to Postgres and Redis.
func openServers(cmd *cobra.Command, options store.Options) (*store.Store, *queue.Queue, error) {
	if err := needPostgres(cmd); err != nil {
		return nil, nil, err
	}
	redisURL := cmp.Or(cmd.Flag("redis").Value.String(), os.Getenv("NQUEENS_REDIS"))
	if redisURL == "" {
		return nil, nil, usageErrorf("%s needs Redis: give a redis:// URL in --redis or NQUEENS_REDIS", cmd.Name())
	}
	st, err := store.Open(cmd.Context(), namedDatabase(cmd), options)
	if err != nil {
		return nil, nil, err
	}
	q, err := queue.Open(cmd.Context(), withPassword(redisURL, os.Getenv("NQUEENS_REDIS_PASSWORD")))
	if err != nil {
		st.Close()
		return nil, nil, err
	}
	return st, q, nil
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

// withRun makes the body of a command whose one argument is a run.
func withRun(body func(cmd *cobra.Command, st *store.Store, run store.Run) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		st, err := openStore(cmd)
		if err != nil {
			return err
		}
		defer st.Close()
		run, err := findRun(cmd.Context(), st, args[0])
		if err != nil {
			return err
		}
		return body(cmd, st, run)
	}
}

// findRun looks a run up by its ID or its name.
func findRun(ctx context.Context, st *store.Store, text string) (store.Run, error) {
	text = strings.TrimSpace(text)
	missing := fmt.Errorf("there is no run %q in %s; nqueens runs lists them", text, st)
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		run, err := st.Run(ctx, id)
		if errors.Is(err, store.ErrNoRun) {
			return run, missing
		}
		return run, err
	}
	runs, err := st.Runs(ctx)
	if err != nil {
		return store.Run{}, err
	}
	runs = slices.DeleteFunc(runs, func(run store.Run) bool { return text == "" || run.Name != text })
	switch len(runs) {
	case 0:
		return store.Run{}, missing
	case 1:
		return runs[0], nil
	}
	return store.Run{}, fmt.Errorf("%d runs are named %q; give an ID from nqueens runs", len(runs), text)
}

// oneArgument is cobra.ExactArgs(1) with a message that says what is wanted.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one argument, %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

// someArguments is the same for cobra.MinimumNArgs(1).
func someArguments(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

const (
	someCells   = "the queens' cells, such as e4 d6"
	someExports = "one or more export files"
	aRun        = "the ID or name of a run"
	aBoardSize  = "the size of the board"
)
