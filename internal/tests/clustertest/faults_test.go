//go:build unix

package clustertest

import (
	"context"
	"fmt"
	"math/big"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/source"
)

// try runs statements on a new connection that may write whatever the database's default.
func (c *cluster) try(statements string) error {
	ctx, cancel := context.WithTimeout(c.t.Context(), 5*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, c.database+"&default_transaction_read_only=off")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	return err
}

const endOtherSessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"

func alterDatabase(change string) string {
	return "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I " + change + "', current_database()); END $$"
}

// makeReadOnly does what a failover does. The sessions that begin before makeWritable stay read-only.
func (c *cluster) makeReadOnly() error {
	if err := c.try(alterDatabase("SET default_transaction_read_only = on")); err != nil {
		return err
	}
	return c.try(endOtherSessions)
}

func (c *cluster) makeWritable() error {
	return c.try(alterDatabase("RESET default_transaction_read_only"))
}

// fakeClock puts a clock that stepClock can move in front of Postgres's own, for the sessions that begin later.
func (c *cluster) fakeClock() {
	must(c.t, c.try(`CREATE SCHEMA clock; CREATE TABLE clock.shift AS SELECT 0 AS hours;
		CREATE FUNCTION clock.statement_timestamp() RETURNS timestamptz STABLE LANGUAGE sql
			AS 'SELECT pg_catalog.statement_timestamp() + make_interval(hours => hours) FROM clock.shift';`+
		alterDatabase("SET search_path = public, clock, pg_catalog")))
	c.openDatabase()
}

func (c *cluster) stepClock(hours int) error {
	return c.try(fmt.Sprintf("UPDATE clock.shift SET hours = hours + %d", hours))
}

// pooler is a PgBouncer in front of the cluster's database.
type pooler struct {
	cluster         *cluster
	url, configFile string
}

const poolerOption = "&default_query_exec_mode=cache_describe"

func (c *cluster) pooler(mode string) pooler {
	address, dir := testserver.Address(c.t), testserver.ClusterDir(c.t)
	server, err := url.Parse(c.database)
	must(c.t, err)
	password, _ := server.User.Password()
	_, port, err := net.SplitHostPort(address)
	must(c.t, err)
	config := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%s user=nqueens password=%s\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\n"+
		"unix_socket_dir =\nauth_type = any\npool_mode = %s\ndefault_pool_size = 4\nserver_round_robin = 1\nserver_login_retry = 1\nlog_connections = 0\nlog_disconnections = 0\n",
		server.Port(), password, port, mode)
	if mode == "session" {
		config += "default_pool_size = 20\n"
	}
	if os.Geteuid() == 0 {
		config += "user = nobody\n"
	}
	p := pooler{c, withHost(c.t, c.database, address), filepath.Join(dir, "pgbouncer.ini")}
	must(c.t, os.WriteFile(p.configFile, []byte(config), 0o644))
	return p
}

func (p pooler) start() *process {
	return p.cluster.launch("pgbouncer", exec.CommandContext(p.cluster.t.Context(), testserver.PgBouncer(p.cluster.t), p.configFile))
}

// otherRedisDatabase is the mistake that leaves a worker beating and idle.
func (c *cluster) otherRedisDatabase() string { return strings.TrimSuffix(c.redis.URL, "/0") + "/1" }

type hungSolver struct{ *search.Solver }

func (hungSolver) Solve(ctx context.Context, _ *search.Plan, _ int64) (*big.Int, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// hungWorker takes tasks and never finishes one.
func (c *cluster) hungWorker(host string) (stop func(), err error) {
	ctx, cancel := context.WithCancel(c.t.Context())
	var serving sync.WaitGroup
	stop = func() {
		cancel()
		serving.Wait()
	}
	c.t.Cleanup(stop)
	w, err := worker.New(ctx, worker.Config{Host: host, Threads: 2, Heartbeat: 500 * time.Millisecond, NewSolver: func(kernel search.Kernel) (worker.Solver, error) {
		solver, err := search.NewSolver(kernel)
		return hungSolver{solver}, err
	}})
	must(c.t, err)
	db, err := store.Open(ctx, c.database, store.Options{Connections: 1})
	if err != nil {
		return nil, err
	}
	q, err := queue.Open(ctx, c.redis.URL)
	serving.Go(func() {
		defer db.Close()
		if err == nil {
			defer q.Close()
			_ = source.Serve(ctx, db, q, w) // it fails only if a server is away at its start
		}
	})
	return stop, err
}
