//go:build unix

package clustertest

import (
	"bytes"
	"database/sql"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/store"
)

const (
	// With the short heartbeat a process is lost after two seconds; with the long one, never.
	shortHeartbeat = "500ms"
	longHeartbeat  = "1h"

	usualThreads = 3
)

// cluster is a database and a Redis, with the test's own ways into both.
type cluster struct {
	t        testing.TB
	program  string
	database string
	postgres *testserver.Server // nil if shared
	redis    *testserver.Server

	store *store.DB
	queue *queue.Queue
	sql   *sql.DB
	keys  *redis.Client
}

func newCluster(t testing.TB) *cluster { return connect(t, testserver.Database(t)) }

// newClusterOnOwnPostgres is slower to start, but its Postgres may be broken.
func newClusterOnOwnPostgres(t testing.TB, args ...string) *cluster {
	postgres := testserver.Postgres(t, args...)
	c := connect(t, postgres.URL)
	c.postgres = postgres
	return c
}

func connect(t testing.TB, database string) *cluster {
	c := withoutSchema(t, database)
	c.openDatabase()
	return c
}

func withoutSchema(t testing.TB, database string) *cluster {
	c := &cluster{t: t, program: binary, database: database, redis: testserver.Redis(t)}
	options, err := redis.ParseURL(c.redis.URL)
	must(t, err)
	c.keys = redis.NewClient(options)
	t.Cleanup(func() { _ = c.keys.Close() })
	c.queue, err = queue.Open(t.Context(), c.redis.URL)
	must(t, err)
	t.Cleanup(func() { _ = c.queue.Close() })
	return c
}

func (c *cluster) openDatabase() {
	db, err := store.Open(c.t.Context(), c.database, store.Options{Connections: 1})
	must(c.t, err)
	c.t.Cleanup(func() { _ = db.Close() })
	raw, err := sql.Open("pgx", c.database)
	must(c.t, err)
	c.t.Cleanup(func() { _ = raw.Close() })
	c.store, c.sql = db, raw
}

// restartPostgres also replaces the test's own connections, which are dead.
func (c *cluster) restartPostgres() {
	c.postgres.Restart()
	c.openDatabase()
}

// command gets nothing from the developer's environment, and is killed when the test ends.
func (c *cluster) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), c.program, args...)
	cmd.Env = []string{"NQUEENS_DB=" + c.database, "NQUEENS_REDIS=" + c.redis.URL, "HOME=" + c.t.TempDir()}
	return cmd
}

// nqueens runs a command that must succeed, and returns what it printed.
func (c *cluster) nqueens(args ...string) string {
	c.t.Helper()
	var problems bytes.Buffer
	cmd := c.command(args...)
	cmd.Stderr = &problems
	said, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("nqueens %v: %v\n%s", args, err, &problems)
	}
	return strings.TrimSpace(string(said))
}

func (c *cluster) revealsPassword(text string) bool {
	for _, address := range []string{c.database, c.redis.URL} {
		parsed, err := url.Parse(address)
		must(c.t, err)
		if password, _ := parsed.User.Password(); strings.Contains(text, password) {
			return true
		}
	}
	return false
}

func (c *cluster) exec(statement string, args ...any) {
	c.t.Helper()
	_, err := c.sql.ExecContext(c.t.Context(), statement, args...)
	must(c.t, err)
}

// column reads a query of one column.
func column[T any](c *cluster, query string, args ...any) []T {
	c.t.Helper()
	rows, err := c.sql.QueryContext(c.t.Context(), query, args...)
	must(c.t, err)
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		must(c.t, rows.Scan(&value))
		values = append(values, value)
	}
	must(c.t, rows.Err())
	return values
}

// pending lists the IDs of the messages on the queue.
func (c *cluster) pending() []string {
	c.t.Helper()
	ids, err := c.queue.Pending()
	must(c.t, err)
	return ids
}
