// Package testserver gives tests real Redis and Postgres servers on free
// loopback ports, behind random passwords. Nothing outlives the test binary.
//
// A missing program skips the test, except under scripts/test, where it fails.
package testserver

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/nqueens/nqueens/internal/localserver"
)

// Server is a server that belongs to one test, which may therefore break it.
type Server struct {
	URL string // with the password; the same after a restart

	t      testing.TB
	server *localserver.Server
}

// Redis starts a private Redis. Any args are added to its command line.
func Redis(t testing.TB, args ...string) *Server {
	t.Helper()
	return private(t, localserver.StartRedis, args)
}

// Postgres starts a private Postgres with an empty database. That takes a
// second or two, so use Database unless the test breaks the server.
func Postgres(t testing.TB, args ...string) *Server {
	t.Helper()
	return private(t, localserver.StartPostgres, args)
}

func private(t testing.TB, start func(context.Context, localserver.Config) (*localserver.Server, error), args []string) *Server {
	t.Helper()
	server, err := start(t.Context(), localserver.Config{Args: args})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	return &Server{URL: server.URL(), t: t, server: server}
}

// Kill crashes the server and waits until it is gone.
func (s *Server) Kill() { s.server.Kill() }

// Restart kills the server if it runs, and brings it back on the same port:
// Redis empty, Postgres through crash recovery.
func (s *Server) Restart() {
	s.t.Helper()
	check(s.t, s.server.Restart(s.t.Context()))
}

// Freeze suspends the server: connections stay open and get no answer.
func (s *Server) Freeze() {
	s.t.Helper()
	check(s.t, s.server.Freeze())
}

// Thaw undoes Freeze.
func (s *Server) Thaw() {
	s.t.Helper()
	check(s.t, s.server.Thaw())
}

// Its watchdog stops and removes this server when the test binary ends.
var sharedPostgres = sync.OnceValues(func() (*localserver.Server, error) {
	return localserver.StartPostgres(context.Background(), localserver.Config{Args: []string{"-c", "max_connections=300"}})
})

// Database returns the URL of a new, empty database on a Postgres that the
// tests of one package share.
func Database(t testing.TB) string {
	t.Helper()
	server, err := sharedPostgres()
	check(t, err)
	conn, err := pgx.Connect(t.Context(), server.URL())
	check(t, err)
	defer conn.Close(t.Context())
	name := "test_" + strings.ToLower(rand.Text())
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	check(t, err)
	address, err := url.Parse(server.URL())
	check(t, err)
	address.Path = "/" + name
	return address.String()
}

// Address returns a free loopback host:port for a process to listen on.
func Address(t testing.TB) string {
	t.Helper()
	port, err := localserver.FreePort()
	check(t, err)
	return localserver.Address(port)
}

// NeedServers ends a test that starts its own servers if they are not installed.
func NeedServers(t testing.TB) {
	t.Helper()
	_, redisErr := localserver.FindRedis()
	_, postgresErr := localserver.FindPostgres()
	check(t, errors.Join(redisErr, postgresErr))
}

// ClusterDir returns a directory for a local cluster. Unlike t.TempDir, it is
// within reach of the user that Postgres runs as under root.
func ClusterDir(t testing.TB) string {
	t.Helper()
	NeedServers(t)
	dir, err := os.MkdirTemp("", "nqueens cluster ")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	check(t, os.Chmod(dir, 0o711))
	return dir
}

func check(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, localserver.ErrNotInstalled) && os.Getenv("NQUEENS_TEST_NO_SKIP") == "" {
		t.Skipf("%v; scripts/test installs what the tests need", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
