package database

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

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// With synchronous=FULL a commit survives a power cut. Immediate transactions
// take the write lock first, so two processes queue up and never deadlock.
const sqliteSettings = "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)"

// A reader waits only for a commit, and only outside WAL mode.
const sqliteReadOnly = "mode=ro&_pragma=busy_timeout(3000)"

func sqliteDialect(path string) dialect {
	return dialect{
		macros: strings.NewReplacer(
			"{now}", "CAST(unixepoch('subsec') * 1000 AS integer)",
			"{lock}", "",
			"{rows}", "json_each($1)",
			"{in list}", "IN (SELECT value FROM json_each($1))",
			"{listed answers}", "answers WHERE run_id = $2 AND task IN (SELECT value FROM json_each($1))",
			"{unsynced}", "true",
			"{contested}", "answers INDEXED BY answers_contested",
			"{damaged}", "answers INDEXED BY answers_damaged",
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
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the database %s is not a regular file", path)
	}
	settings := sqliteSettings
	if options.ReadOnly {
		settings = sqliteReadOnly
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%w: %s does not exist", ErrNoDatabase, path)
		}
	} else if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return nil, fmt.Errorf("cannot create the database %s: %w", path, err)
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	// SQLite has one writer anyway, and goroutines wait more cheaply for a connection than for its lock.
	db.SetMaxOpenConns(1)
	s := &DB{session: session{db, sqliteDialect(path)}, db: db, name: path}
	if err := s.prepareSQLite(ctx, options); err != nil {
		_ = db.Close()
		return nil, err
	}
	return s, nil
}

func (s *DB) prepareSQLite(ctx context.Context, options Options) error {
	foreign, err := scalar[bool](ctx, s.session, `
		SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE tbl_name NOT IN ('goose_db_version', 'sqlite_sequence'))
		AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'runs'
			AND EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'goose_db_version'))`)
	if err != nil {
		return err
	}
	if foreign {
		return fmt.Errorf("%s is some other program's database; name another with --db", s.name)
	}
	if !options.ReadOnly {
		if err := s.chooseJournal(ctx, options); err != nil {
			return err
		}
	}
	return s.migrate(ctx, schema{
		folder:     "sqlite",
		dialect:    goose.DialectSQLite3,
		hasHistory: "SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'goose_db_version')",
		upgrade:    true,
		readOnly:   options.ReadOnly,
	})
}

func (s *DB) chooseJournal(ctx context.Context, options Options) error {
	// WAL mode is kept in the file. One made without it may be on NFS and in use on
	// another machine, so a look at it with status or export must leave it so.
	withoutWAL, err := scalar[bool](ctx, s.session, `
		SELECT EXISTS (SELECT 1 FROM sqlite_master) AND (SELECT journal_mode FROM pragma_journal_mode) <> 'wal'`)
	if err != nil {
		return err
	}
	journal := "WAL"
	if options.NetworkDisk || withoutWAL {
		journal = "TRUNCATE"
	}
	// Changing the journal mode does not wait for another process's lock.
	return retryRace(ctx, func() error {
		_, err := scalar[string](ctx, s.session, "PRAGMA journal_mode = "+journal)
		return err
	})
}
