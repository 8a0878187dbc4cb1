package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	defaultConnections = 4
	// longestIdle is well under the time after which the server is told to hang up.
	longestIdle = time.Minute
	// mostSpare is how many of a server's connections the workers leave to everything else.
	mostSpare = 20

	crowdingAdvice = "run one worker a machine, let machines join through nqueens gateway, or raise max_connections"
)

var errReadOnly = errors.New("it is read-only, as a standby is, or a primary during a failover")

// pool is a process's connections to Postgres.
type pool struct {
	*sql.DB
	size     int
	yielding bool
}

func newPool(config *pgx.ConnConfig, options Options) *pool {
	if !options.ReadOnly {
		// A connection that cannot write never will, so it is dropped, and the next one looks for the primary.
		usual, chosen := config.OnPgError, config.ValidateConnect
		config.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
			return err.Code != codeReadOnly && usual(conn, err)
		}
		if config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite; chosen != nil {
			config.ValidateConnect = chosen
		}
	}
	p := &pool{size: cmp.Or(options.Connections, defaultConnections), yielding: options.Yielding}
	p.DB = stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		err := p.welcome(ctx, conn)
		if err != nil {
			_ = conn.Close(ctx)
		}
		return err
	}))
	p.resize(p.size)
	p.SetConnMaxIdleTime(longestIdle)
	return p
}

func (p *pool) resize(connections int) {
	p.SetMaxOpenConns(connections)
	p.SetMaxIdleConns(connections)
}

// dropIdle is for when one connection has gone silent. The others would likely cost a time limit each.
func (p *pool) dropIdle() {
	p.SetMaxIdleConns(0)
	p.SetMaxIdleConns(p.size)
}

// These are not start-up parameters, which a pooler refuses. Behind one, the process IDs differ, and they do nothing.
const (
	hangUpOnTheDead = `SELECT count(set_config(name, value, false)) FROM pg_settings JOIN (VALUES
		('tcp_keepalives_idle', '60'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '6'),
		('tcp_user_timeout', '2min'), ('idle_session_timeout', '3min')) AS wanted(name, value) USING (name)
		WHERE pg_backend_pid() = CAST($1 AS bigint)`
	// tightestLimit is of the server's, the database's and the user's.
	tightestLimit = `SELECT used, most FROM (
		SELECT (SELECT sum(numbackends) FROM pg_stat_database) AS used, CAST(current_setting('max_connections') AS bigint) -
			CAST(current_setting('superuser_reserved_connections') AS bigint) AS most
		UNION ALL SELECT numbackends, datconnlimit FROM pg_stat_database JOIN pg_database USING (datname)
			WHERE datname = current_database() AND datconnlimit > 0
		UNION ALL SELECT (SELECT count(*) FROM pg_stat_activity WHERE usename = session_user), rolconnlimit FROM pg_roles
			WHERE rolname = session_user AND rolconnlimit > 0) AS limits
		WHERE pg_backend_pid() = CAST($1 AS bigint) ORDER BY most - used LIMIT 1`
)

func (p *pool) welcome(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	pid := int64(conn.PgConn().PID())
	if _, err := conn.Exec(ctx, hangUpOnTheDead, pgx.QueryExecModeExec, pid); err != nil || !p.yielding {
		return err
	}
	var used, most int64
	if err := conn.QueryRow(ctx, tightestLimit, pgx.QueryExecModeExec, pid).Scan(&used, &most); errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	if used <= most/4 {
		p.resize(p.size)
		return nil
	}
	// If this is a second connection, it is closed after one statement.
	p.resize(1)
	if used > most-min(mostSpare, most/3) && p.Stats().OpenConnections <= 1 {
		return fmt.Errorf("%d of its %d connections are in use, and workers leave the rest to the scheduler and the commands; %s", used-1, most, crowdingAdvice)
	}
	return nil
}
