package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/nqueens/nqueens/internal/serverurl"
)

const (
	defaultConnections = 4
	connectTimeout     = 5 * time.Second
)

func postgresDialect(name string) dialect {
	return dialect{
		macros: strings.NewReplacer(
			"{now}", "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS bigint)",
			// Unlike FOR UPDATE, this lets workers insert rows that refer to the run.
			"{lock}", "FOR NO KEY UPDATE",
			"{rows}", "jsonb_array_elements(CAST(CAST($1 AS text) AS jsonb)) AS element(value)",
			"{in list}", "= ANY (ARRAY (SELECT CAST(jsonb_array_elements_text(CAST(CAST($1 AS text) AS jsonb)) AS bigint)))",
			// OFFSET forces a look-up for each task. Given a list, the planner would
			// rather read the whole of a run that is newer than its statistics.
			"{listed answers}", `(SELECT DISTINCT CAST(jsonb_array_elements_text(CAST(CAST($1 AS text) AS jsonb)) AS bigint)) AS listed(number),
				LATERAL (SELECT * FROM answers WHERE run_id = $2 AND task = listed.number OFFSET 0) AS answers`,
			"{unsynced}", "set_config('synchronous_commit', 'off', true) IS NOT NULL",
			"{contested}", "answers",
			"{damaged}", "answers",
		),
		// A frozen process must not keep a run locked. And since a run grows faster than
		// its statistics, the planner must not think it cheap to read or sort it whole.
		begin: `SELECT set_config('idle_in_transaction_session_timeout', '15s', true),
			set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
			set_config('jit', 'off', true)`,
		serialize: "SELECT pg_advisory_xact_lock(hashtext('nqueens: create a run'))",
		explain: func(err error) error {
			if err == nil {
				return nil
			}
			var connect *pgconn.ConnectError
			if errors.As(err, &connect) {
				return fmt.Errorf("cannot connect to %s: %w", name, innermost(connect))
			}
			return fmt.Errorf("%s: %w", name, err)
		},
	}
}

// innermost picks the cause out of pgx's list of every address and TLS mode that it tried.
func innermost(connect *pgconn.ConnectError) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](connect); ok {
		return refusal
	}
	if network, ok := errors.AsType[*net.OpError](connect); ok {
		return network.Err
	}
	return connect.Unwrap()
}

func parsePostgres(location string) (*pgx.ConnConfig, error) {
	location, err := serverurl.Clean(location)
	if err != nil {
		return nil, fmt.Errorf("bad Postgres URL: %w", err)
	}
	config, err := pgx.ParseConfig(location)
	if err != nil {
		// pgx's message quotes the URL.
		return nil, errors.New("bad Postgres URL: check its options and the files that they name, and write it as postgres://user:password@host:5432/database")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "nqueens")
	return config, nil
}

func openPostgres(ctx context.Context, location string, options Options) (*DB, error) {
	config, err := parsePostgres(location)
	if err != nil {
		return nil, err
	}
	if options.ReadOnly {
		config.RuntimeParams["default_transaction_read_only"] = "on"
	}
	db := stdlib.OpenDB(*config)
	connections := cmp.Or(options.Connections, defaultConnections)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	name := "Postgres at " + net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + config.Database
	s := &DB{session: session{db, postgresDialect(name)}, db: db, name: name}
	if err := s.preparePostgres(ctx, options); err != nil {
		_ = db.Close()
		return nil, err
	}
	return s, nil
}

func (s *DB) preparePostgres(ctx context.Context, options Options) error {
	const lockRetrySeconds, lockRetries = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(lockRetrySeconds, lockRetries))
	if err != nil {
		return err
	}
	return s.migrate(ctx, schema{
		folder:     "postgres",
		dialect:    goose.DialectPostgres,
		options:    []goose.ProviderOption{goose.WithSessionLocker(locker)},
		hasHistory: "SELECT to_regclass('goose_db_version') IS NOT NULL",
		upgrade:    options.Upgrade,
		readOnly:   options.ReadOnly,
	})
}
