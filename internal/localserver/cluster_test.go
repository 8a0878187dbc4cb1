package localserver_test

import (
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/nqueens/nqueens/internal/localserver"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(ctx context.Context, address, statement string) error {
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func TestClusterKeepsItsData(t *testing.T) {
	dir := testserver.ClusterDir(t)
	cluster, err := localserver.StartCluster(t.Context(), dir)
	must(t, err)
	must(t, execute(t.Context(), cluster.Postgres.URL(), "CREATE TABLE kept ()"))
	for _, name := range []string{"env", "cluster.json"} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s holds passwords and has mode %v", name, info.Mode())
		}
	}
	if _, err := localserver.StartCluster(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("a second cluster in the directory: %v", err)
	}
	must(t, cluster.Close())

	oldRedis := cluster.Redis.URL()
	oldPostgres, err := url.Parse(cluster.Postgres.URL())
	must(t, err)
	squatter, err := net.Listen("tcp", oldPostgres.Host)
	must(t, err)
	defer squatter.Close()
	cluster, err = localserver.StartCluster(t.Context(), dir)
	must(t, err)
	if cluster.Redis.URL() != oldRedis {
		t.Error("Redis moved though its port was free")
	}

	cluster.Postgres.Kill()
	ctx, stop := context.WithCancel(t.Context())
	supervised := make(chan error)
	go func() { supervised <- cluster.Supervise(ctx, func(string) {}) }()
	testserver.Eventually(t, "Postgres is back with its table", func() bool {
		return execute(ctx, cluster.Postgres.URL(), "SELECT FROM kept") == nil
	})
	stop()
	must(t, <-supervised)
	must(t, cluster.Close())

	must(t, os.Remove(filepath.Join(dir, "cluster.json")))
	if _, err := localserver.StartCluster(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "another password") {
		t.Errorf("with the settings lost: %v", err)
	}
}
