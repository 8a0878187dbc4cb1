package testserver

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/nqueens/nqueens/internal/localserver"
)

// PgBouncer returns the path of that program.
func PgBouncer(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	check(t, fmt.Errorf("PgBouncer is %w", localserver.ErrNotInstalled))
	return ""
}

// PostgresTool returns the path of a program such as pg_dump.
func PostgresTool(t testing.TB, name string) string {
	t.Helper()
	bin, err := localserver.FindPostgres()
	check(t, err)
	return filepath.Join(bin, name)
}

// Standby starts a read-only Postgres that follows this one.
func (s *Server) Standby() *Server {
	s.t.Helper()
	dir := ClusterDir(s.t)
	run := func(program string, args ...string) {
		if said, err := exec.Command(program, args...).CombinedOutput(); err != nil {
			s.t.Fatalf("%s: %v\n%s", program, err, said)
		}
	}
	data := filepath.Join(dir, "data")
	run(PostgresTool(s.t, "pg_basebackup"), "--dbname", s.URL, "--pgdata", data, "--write-recovery-conf", "--checkpoint", "fast", "--no-sync")
	if os.Geteuid() == 0 {
		run("sh", "-c", `chown -R postgres "$0" || chown -R nobody "$0"`, data)
	}
	primary, err := url.Parse(s.URL)
	check(s.t, err)
	password, _ := primary.User.Password()
	server, err := localserver.StartPostgres(s.t.Context(), localserver.Config{Dir: dir, Password: password, Args: []string{"-c", "fsync=off"}})
	check(s.t, err)
	s.t.Cleanup(func() { check(s.t, server.Close()) })
	return &Server{URL: server.URL(), t: s.t, server: server}
}
