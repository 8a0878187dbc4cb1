// Package teststore runs a test against both kinds of database.
package teststore

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/store"
)

// EachLocation runs a test on a new SQLite file and on a new Postgres database.
func EachLocation(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "test.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, testserver.Database(t)) })
}

// Each is like EachLocation, with the database open.
func Each(t *testing.T, test func(t *testing.T, db *store.DB)) {
	t.Helper()
	EachLocation(t, func(t *testing.T, location string) { test(t, Open(t, location)) })
}

// Open opens a database until the test ends.
func Open(t testing.TB, location string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), location, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Exec runs SQL statements behind the product's back, to load a fixture or do damage.
func Exec(t testing.TB, location, statements string) {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(location) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, location)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}
