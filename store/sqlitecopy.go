package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	codes "modernc.org/sqlite/lib"
)

// readSQLite opens a file without writing to it or to its folder. Some files cannot be read so:
// one of an older release, or one that was left in the middle of a commit. It then reads a private copy.
func readSQLite(ctx context.Context, path string, options Options) (*DB, error) {
	fill := func(copyPath string) error { return copyFiles(path, copyPath) }
	if !isIdleWAL(ctx, path) {
		s, err := connectSQLite(ctx, path, path, options)
		switch {
		case errors.Is(err, errOlderSchema) && options.Upgrade:
			fill = func(copyPath string) error { return vacuumInto(ctx, path, copyPath) }
		case !slices.Contains([]int{codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN}, sqliteCode(err)):
			return s, err
		}
	}
	folder, err := os.MkdirTemp("", "nqueens-copy-")
	copyPath := filepath.Join(folder, "copy.db")
	if err == nil {
		err = fill(copyPath)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read the database %s: %w", path, err), os.RemoveAll(folder))
	}
	s, err := connectSQLite(ctx, copyPath, path, Options{MustExist: true})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	s.isCopy, s.readOnly = true, true
	s.tidy = func() error { return cmp.Or(s.db.Close(), os.RemoveAll(folder)) }
	return s, nil
}

// IsCopy reports whether the database is a private copy of a file, which will show no later change.
func (s *DB) IsCopy() bool { return s.isCopy }

// isIdleWAL reports whether a file is in WAL mode with nobody using it. Even a reader would make files beside it.
func isIdleWAL(ctx context.Context, path string) (idle bool) {
	if _, err := os.Stat(path + "-wal"); err == nil {
		return false
	}
	// The header is read through SQLite, since closing the file ourselves would drop this process's locks on it.
	db, err := sqliteHandle(path, "mode=ro&immutable=1")
	if err != nil {
		return false
	}
	defer func() { _ = db.Close() }()
	return db.QueryRowContext(ctx, "SELECT substr(data, 19, 1) = x'02' FROM sqlite_dbpage WHERE pgno = 1").Scan(&idle) == nil && idle
}

func vacuumInto(ctx context.Context, path, copyPath string) error {
	db, err := sqliteHandle(path, sqliteReadOnly(ctx))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO $1", copyPath)
	return cmp.Or(err, db.Close())
}

func copyFiles(path, copyPath string) error {
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if err := copyFile(path+suffix, copyPath+suffix); err != nil && (suffix == "" || !errors.Is(err, os.ErrNotExist)) {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}
