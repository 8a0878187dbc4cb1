package localserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// StartPostgres starts a Postgres whose user and database are both "nqueens".
// Data already in config.Dir is kept. Under root it runs as "postgres" or
// "nobody", who must be able to reach that directory.
func StartPostgres(ctx context.Context, config Config) (*Server, error) {
	bin, err := FindPostgres()
	if err != nil {
		return nil, err
	}
	p := &postgres{bin: bin, durable: config.Dir != ""}
	return start(ctx, program{
		name:    "postgres",
		prepare: p.initialize,
		command: p.command,
		ping:    ensureDatabase,
		url:     func(c Config) string { return postgresURL(c, "nqueens") },
		stop:    syscall.SIGINT,
		crash:   syscall.SIGQUIT,
	}, config)
}

// FindPostgres returns the directory of the Postgres server's programs, which
// most packages keep off PATH. scripts/test looks in the same places.
func FindPostgres() (string, error) {
	var found []string
	for _, pattern := range []string{
		"/usr/local/opt/postgresql*/bin/postgres",
		"/opt/homebrew/opt/postgresql*/bin/postgres",
		"/usr/pgsql-*/bin/postgres",
		"/usr/lib/postgresql/*/bin/postgres",
	} {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		found = append(found, matches...)
	}
	if path, err := exec.LookPath("postgres"); err == nil {
		found = append(found, path)
	}
	for _, path := range slices.Backward(found) {
		if path, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path), nil
		}
	}
	return "", fmt.Errorf("the Postgres server is %w (try apt install postgresql, or brew install postgresql)", ErrNotInstalled)
}

type postgres struct {
	bin     string
	durable bool
	account *syscall.SysProcAttr
}

func (p *postgres) initialize(ctx context.Context, c Config) error {
	var err error
	if p.account, err = unprivileged(c.Dir); err != nil {
		return err
	}
	data := filepath.Join(c.Dir, "data")
	if _, err := os.Stat(data); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	// Made aside and renamed, so that an interrupted start leaves no half database.
	fresh := data + ".new"
	if err := os.RemoveAll(fresh); err != nil {
		return err
	}
	// Only the owner of c.Dir can reach the file, and that may not be this user.
	passwordFile := filepath.Join(c.Dir, "password")
	if err := os.WriteFile(passwordFile, []byte(c.Password), 0o644); err != nil {
		return err
	}
	defer os.Remove(passwordFile)
	if err := os.Chmod(passwordFile, 0o644); err != nil { // whatever the umask
		return err
	}
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, "initdb"), "--pgdata", fresh, "--username", "nqueens",
		"--pwfile", passwordFile, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C")
	if !p.durable {
		cmd.Args = append(cmd.Args, "--no-sync")
	}
	var problems bytes.Buffer
	cmd.Dir, cmd.SysProcAttr, cmd.Stderr = c.Dir, p.account, &problems
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("create a Postgres database in %s: %w %s", c.Dir, err, oneLine(problems.Bytes()))
	}
	return os.Rename(fresh, data)
}

func (p *postgres) command(c Config) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, "postgres"), "-D", filepath.Join(c.Dir, "data"),
		"-h", "127.0.0.1", "-p", strconv.Itoa(c.Port), "-k", "")
	if !p.durable {
		cmd.Args = append(cmd.Args, "-c", "fsync=off")
	}
	cmd.Env = append(os.Environ(), "LC_ALL=C") // macOS refuses to start it without a valid locale
	cmd.SysProcAttr = p.account
	return cmd
}

func postgresURL(c Config, database string) string {
	return (&url.URL{
		Scheme: "postgres", User: url.UserPassword("nqueens", c.Password),
		Host: Address(c.Port), Path: "/" + database, RawQuery: "sslmode=disable",
	}).String()
}

func ensureDatabase(ctx context.Context, c Config) error {
	conn, err := pgx.Connect(ctx, postgresURL(c, "postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = 'nqueens')").Scan(&exists)
	if err != nil || exists {
		return err
	}
	_, err = conn.Exec(ctx, "CREATE DATABASE nqueens")
	return err
}

func wrongPassword(err error) bool {
	const invalidPassword = "28P01"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code == invalidPassword
}
