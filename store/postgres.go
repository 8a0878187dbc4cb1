package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/pressly/goose/v3"
)

// statementLimit ends the wait for a server that is frozen, or a link that has gone silent.
const statementLimit = 15 * time.Second

// The SQLSTATE codes that need more than their message.
const (
	codeReadOnly           = "25006"
	codeNoStatement        = "26000"
	codeDuplicateStatement = "42P05"
	codeDuplicateTable     = "42P07"
	codeTooManyConnections = "53300"
	codeLockTimeout        = "55P03"
)

func postgresDialect(name string, connections *pool) dialect {
	return dialect{
		macros: newMacros("CAST(extract(epoch FROM statement_timestamp()) * 1000 AS bigint)",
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
			"{read only}", "current_setting('transaction_read_only') = 'on'",
			"{locker}", "(SELECT max(pid) FROM pg_locks WHERE granted AND transactionid = runs.xmax)",
		),
		// A frozen process must not keep a run locked. And since a run grows faster than
		// its statistics, the planner must not think it cheap to read or sort it whole.
		begin: `SELECT set_config('idle_in_transaction_session_timeout', '15s', true), set_config('lock_timeout', '5s', true),
			set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
			set_config('jit', 'off', true)`,
		serialize: "SELECT pg_advisory_xact_lock(hashtext('nqueens: create a run'))",
		limit:     statementLimit,
		explain: func(err error) error {
			if errors.Is(err, errSilent) {
				connections.dropIdle()
			}
			return explainPostgres(name, err)
		},
	}
}

func postgresCode(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

func explainPostgres(name string, err error) error {
	if err == nil {
		return nil
	}
	advice := ""
	switch postgresCode(err) {
	case codeNoStatement, codeDuplicateStatement:
		advice = "; behind a pooler in transaction mode, such as PgBouncer, add the option default_query_exec_mode=cache_describe to the URL"
	case codeTooManyConnections:
		advice = "; " + crowdingAdvice
	case codeDuplicateTable:
		advice = "; if that is another program's, give nqueens a database of its own"
	}
	if connect, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return fmt.Errorf("cannot connect to %s: %w%s", name, innermost(connect), advice)
	}
	return fmt.Errorf("%s: %w%s", name, err, advice)
}

// innermost picks the cause out of pgx's list of every address and TLS mode that it tried.
func innermost(connect *pgconn.ConnectError) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](connect); ok {
		return refusal
	}
	if errors.Is(connect, pgconn.ErrReadOnlyConnection) {
		return errReadOnly
	}
	if network, ok := errors.AsType[*net.OpError](connect); ok {
		return network.Err
	}
	return connect.Unwrap()
}

func openPostgres(ctx context.Context, location string, options Options) (*DB, error) {
	config, err := parsePostgres(location)
	if err != nil {
		return nil, err
	}
	name := "Postgres at " + net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + config.Database
	connections := newPool(config, options)
	s := newDB(connections.DB, name, postgresDialect(name, connections), options)
	if s.history, err = s.findHistory(ctx); err == nil {
		err = s.migrate(ctx, schema{
			folder: "postgres", dialect: goose.DialectPostgres, hasHistory: "SELECT to_regclass($1) IS NOT NULL",
			create: !options.ReadOnly && !options.MustExist, upgrade: !options.ReadOnly && options.Upgrade,
		})
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// findHistory leaves goose's usual table to another program that had it first.
func (s *DB) findHistory(ctx context.Context) (table string, err error) {
	const aside = "nqueens_db_version"
	table, err = scalar[string](ctx, s.session, "SELECT coalesce(CAST(to_regclass($1) AS text), CAST(to_regclass($2) AS text), '')", aside, usualHistory)
	if err != nil || !strings.HasSuffix(table, usualHistory) {
		return cmp.Or(table, usualHistory), err
	}
	foreign, err := scalar[bool](ctx, s.session, "SELECT EXISTS (SELECT 1 FROM "+usualHistory+` WHERE version_id > 0)
		AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass('runs') AND attname = 'plan_tasks')`)
	if foreign {
		return aside, err
	}
	return usualHistory, err
}
