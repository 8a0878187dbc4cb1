// Package store opens a database of runs, in Postgres or SQLite, for other Go programs.
//
// It keeps the names of the first release, and will not grow. The SQL is in internal/database
// and the decisions are in internal/coordinator; everything here passes a call on to those.
// Its types are its own and not aliases, so that they stay as they are when the inner ones change.
package store

import (
	"context"

	"github.com/nqueens/nqueens/internal/database"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Store is an open database. It is safe for concurrent use.
type Store database.DB

func (s *Store) db() *database.DB { return (*database.DB)(s) }

// Options are the settings for Open. The zero value suits most programs.
type Options struct {
	// Connections is the most that are opened to Postgres; 0 means 4.
	Connections int
	// Upgrade allows a Postgres schema from an older release to be migrated.
	// An empty database, or a SQLite file, is always brought up to date.
	Upgrade bool
	// NetworkDisk makes no difference: every SQLite file is kept in the way that suits NFS.
	NetworkDisk bool
	// ReadOnly makes the database refuse every write. Nothing is created or migrated.
	ReadOnly bool
}

// The errors that callers can test for.
var (
	// ErrNoDatabase means that a database opened read-only is missing or has no tables.
	ErrNoDatabase = database.ErrNoDatabase
	// ErrNoRun means that a run does not exist, or no longer does.
	ErrNoRun = model.ErrNoRun
	// ErrDistrusted means that a host is to be given no work.
	ErrDistrusted = model.ErrDistrusted
)

// IsLasting reports whether trying again is sure to give the same error, unlike
// after an outage, a busy file or a full disk.
func IsLasting(err error) bool { return database.IsLasting(err) }

// IsPostgres reports whether a location names Postgres rather than a SQLite file.
func IsPostgres(location string) bool { return database.IsPostgres(location) }

// CheckLocation reports why a location is malformed, without opening it.
func CheckLocation(location string) error { return database.CheckLocation(location) }

// Open opens a postgres:// URL or the path of a SQLite file. Its errors never hold a password.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	db, err := database.Open(ctx, location, database.Options{Connections: options.Connections, Upgrade: options.Upgrade, ReadOnly: options.ReadOnly})
	return (*Store)(db), err
}

// Close closes the database.
func (s *Store) Close() error { return s.db().Close() }

// String names the database, without any password.
func (s *Store) String() string { return s.db().String() }

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db().Ping(ctx) }

// SchemaVersion is the number of the last migration applied.
func (s *Store) SchemaVersion(ctx context.Context) (int64, error) { return s.db().SchemaVersion(ctx) }

// Plan returns the plan that a run was created with. It fails if this release cannot make that very plan.
func (s *Store) Plan(run Run) (*search.Plan, error) { return s.db().Plan(run.inner()) }

func each[From, To any](values []From, convert func(From) To) []To {
	var converted []To
	for _, value := range values {
		converted = append(converted, convert(value))
	}
	return converted
}
