package database

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/nqueens/nqueens/migrations"
)

// schema says how to migrate one kind of database.
type schema struct {
	folder     string
	dialect    goose.Dialect
	options    []goose.ProviderOption
	hasHistory string // a query: does goose's table exist?
	upgrade    bool
	readOnly   bool
}

// SchemaVersion is the number of the last migration applied.
func (s *DB) SchemaVersion(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.session, "SELECT coalesce(max(version_id), 0) FROM goose_db_version")
}

func (s *DB) migrate(ctx context.Context, schema schema) error {
	files, err := fs.Sub(migrations.Files, schema.folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(schema.dialect, s.db, files, append(schema.options, goose.WithDisableGlobalRegistry(true))...)
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	newest := sources[len(sources)-1].Version

	var version int64
	hasHistory, err := scalar[bool](ctx, s.session, schema.hasHistory)
	if hasHistory {
		version, err = s.SchemaVersion(ctx)
	}
	switch {
	case err != nil || version == newest:
		return err
	case version > newest:
		return fmt.Errorf("%s is from a newer release (schema %d; this release knows %d); upgrade nqueens", s.name, version, newest)
	case version == 0 && schema.readOnly:
		return fmt.Errorf("%w: %s has no tables", ErrNoDatabase, s.name)
	case version > 0 && (!schema.upgrade || schema.readOnly):
		return fmt.Errorf("%s is from an older release (schema %d; this release needs %d); run nqueens migrate", s.name, version, newest)
	}
	// Each migration is a transaction, so the loser of a race finds it done next time.
	return retryRace(ctx, func() error {
		_, err := provider.Up(ctx)
		return s.explain(err)
	})
}

// retryRace repeats a step that fails when another process takes it at the same moment.
func retryRace(ctx context.Context, step func() error) error {
	const firstPause, lastPause = 10 * time.Millisecond, 320 * time.Millisecond
	for pause := firstPause; ; pause *= 2 {
		err := step()
		if err == nil || pause > lastPause {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
