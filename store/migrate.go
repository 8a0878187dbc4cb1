package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/nqueens/nqueens/internal/retry"
	"github.com/nqueens/nqueens/migrations"
)

const (
	usualHistory   = "goose_db_version"
	migrationLimit = time.Hour
)

var errOlderSchema = errors.New("is from an older release")

// schema says how to migrate one kind of database.
type schema struct {
	folder          string
	dialect         goose.Dialect
	hasHistory      string // a query: does the table $1 exist?
	create, upgrade bool
}

// SchemaVersion is the number of the last migration applied.
func (s *DB) SchemaVersion(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.session, "SELECT coalesce(max(version_id), 0) FROM "+s.history)
}

func (s *DB) migrate(ctx context.Context, schema schema) error {
	files, err := fs.Sub(migrations.Files, schema.folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(schema.dialect, s.db, files, goose.WithTableName(s.history), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	newest := sources[len(sources)-1].Version

	var version int64
	hasHistory, err := scalar[bool](ctx, s.session, schema.hasHistory, s.history)
	if hasHistory {
		version, err = s.SchemaVersion(ctx)
	}
	switch {
	case err != nil || version == newest:
		return err
	case version > newest:
		return fmt.Errorf("%s is from a newer release (schema %d; this release knows %d); upgrade nqueens", s.name, version, newest)
	case version == 0 && !schema.create:
		return fmt.Errorf("%w: %s has no tables", ErrNoDatabase, s.name)
	case version > 0 && !schema.upgrade:
		older := fmt.Errorf("%s %w (schema %d; this release needs %d); run nqueens migrate", s.name, errOlderSchema, version, newest)
		if !schema.create {
			return older
		}
		// Another process may be creating the tables at this moment.
		return retryRace(ctx, func() error {
			if version, err := s.SchemaVersion(ctx); err != nil || version == newest {
				return err
			}
			return older
		})
	}
	ctx, cancel := context.WithTimeout(ctx, migrationLimit)
	defer cancel()
	// Each migration is a transaction, so the loser of a race finds it done next time.
	// A lock that lasts for a session would not work behind a pooler.
	return retryRace(ctx, func() error {
		_, err := provider.Up(ctx)
		return s.explain(err)
	})
}

// retryRace repeats a step that fails when another process takes it at the same moment.
func retryRace(ctx context.Context, step func() error) error {
	const mostAttempts = 9
	attempts := 0
	return retry.Pauses{First: 10 * time.Millisecond, Longest: time.Second}.Do(ctx, step, func(error) bool {
		attempts++
		return attempts < mostAttempts
	})
}
