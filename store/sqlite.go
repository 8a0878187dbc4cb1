package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// With synchronous=FULL a commit survives a power cut. Immediate transactions
// take the write lock first, so two processes queue up and never deadlock.
const sqliteSettings = "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"

// sqliteReadOnly has a reader wait for a commit. No context ends that wait, so it is short for a caller in a hurry.
func sqliteReadOnly(ctx context.Context) string {
	if _, hurried := ctx.Deadline(); hurried {
		return "mode=ro&_pragma=busy_timeout(3000)"
	}
	return "mode=ro&_pragma=busy_timeout(60000)"
}

func sqliteDialect(path string) dialect {
	return dialect{
		macros: newMacros("CAST(unixepoch('subsec') * 1000 AS integer)",
			"{lock}", "",
			"{rows}", "json_each($1)",
			"{in list}", "IN (SELECT value FROM json_each($1))",
			"{listed answers}", "answers WHERE run_id = $2 AND task IN (SELECT value FROM json_each($1))",
			"{unsynced}", "true",
			"{contested}", "answers INDEXED BY answers_contested",
			"{damaged}", "answers INDEXED BY answers_damaged",
			"{read only}", "false",
			"{locker}", "NULL",
		),
		serialize: "SELECT 1",
		explain: func(err error) error {
			switch sqliteCode(err) {
			case codes.SQLITE_OK:
				return nil
			case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
				return fmt.Errorf("%s is damaged or is not a database; restore it from a backup, or name another with --db: %w", path, err)
			case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
				return fmt.Errorf("cannot write to the database %s; check its permissions and its folder's, or name another with --db: %w", path, err)
			}
			return fmt.Errorf("database %s: %w", path, err)
		},
	}
}

func isLastingInSQLite(err error) bool {
	return slices.Contains([]int{codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT, codes.SQLITE_READONLY, codes.SQLITE_PERM}, sqliteCode(err))
}

// sqliteCode is an error's primary result code.
func sqliteCode(err error) int {
	if err == nil {
		return codes.SQLITE_OK
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return codes.SQLITE_ERROR
}

func openSQLite(ctx context.Context, path string, options Options) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	switch info, err := os.Stat(path); {
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("the database %s is not a regular file", path)
	case errors.Is(err, os.ErrNotExist) && (options.ReadOnly || options.MustExist):
		return nil, fmt.Errorf("%w: %s does not exist", ErrNoDatabase, path)
	case options.ReadOnly:
		return readSQLite(ctx, path, options)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, fmt.Errorf("cannot create the database %s: %w", path, err)
	}
	return connectSQLite(ctx, path, path, options)
}

func sqliteHandle(path, settings string) (*sql.DB, error) {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	return sql.Open("sqlite", uri.String())
}

func connectSQLite(ctx context.Context, path, name string, options Options) (*DB, error) {
	settings := sqliteSettings
	if options.ReadOnly {
		settings = sqliteReadOnly(ctx)
	}
	db, err := sqliteHandle(path, settings)
	if err != nil {
		return nil, err
	}
	// SQLite has one writer anyway, and goroutines wait more cheaply for a connection than for its lock.
	db.SetMaxOpenConns(1)
	s := newDB(db, name, sqliteDialect(name), options)
	if err := s.prepareSQLite(ctx, options); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

const hasTable = "SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = $1)"

func (s *DB) prepareSQLite(ctx context.Context, options Options) error {
	foreign, err := scalar[bool](ctx, s.session, `
		SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE tbl_name NOT IN ($1, 'sqlite_sequence'))
		AND NOT EXISTS (SELECT 1 FROM pragma_table_info('runs') WHERE name = 'plan_tasks' AND (`+hasTable+"))", usualHistory)
	if err == nil && !foreign {
		foreign, err = s.hasOnlyAHistory(ctx)
	}
	if err != nil {
		return err
	}
	if foreign {
		return fmt.Errorf("%s is some other program's database; name another with --db", s.name)
	}
	if !options.ReadOnly {
		if err := s.useRollbackJournal(ctx); err != nil {
			return err
		}
	}
	return s.migrate(ctx, schema{
		folder: "sqlite", dialect: goose.DialectSQLite3, hasHistory: hasTable,
		create: !options.ReadOnly && !options.MustExist, upgrade: !options.ReadOnly,
	})
}

func (s *DB) hasOnlyAHistory(ctx context.Context) (bool, error) {
	if has, err := scalar[bool](ctx, s.session, hasTable, usualHistory); !has {
		return false, err
	}
	return scalar[bool](ctx, s.session, "SELECT EXISTS (SELECT 1 FROM "+usualHistory+" WHERE version_id > 0) AND NOT ("+hasTable+")", "runs")
}

// useRollbackJournal keeps the file out of WAL mode, whose shared memory does not work across machines on NFS.
// A file that an earlier release still has open stays in that mode until next time.
func (s *DB) useRollbackJournal(ctx context.Context) error {
	if _, err := scalar[string](ctx, s.session, "PRAGMA journal_mode = TRUNCATE"); err != nil && sqliteCode(err) != codes.SQLITE_BUSY {
		return err
	}
	s.tidy = func() error {
		// This removes the empty journal, unless another process is writing.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = s.exec(ctx, "PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
		return s.db.Close()
	}
	return nil
}
