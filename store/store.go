package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const cachedPlans = 64

// DB is an open database. It is safe for concurrent use.
type DB struct {
	session
	db    *sql.DB
	name  string
	plans *lru.Cache[string, *search.Plan]
	// history is the table that lists the migrations applied.
	history string
	// tidy, if not nil, is called in place of closing db.
	tidy   func() error
	isCopy bool
}

func newDB(db *sql.DB, name string, dialect dialect, options Options) *DB {
	return &DB{session: session{db, dialect, options.ReadOnly}, db: db, name: name, history: usualHistory}
}

// Options are the settings for Open. The zero value suits most commands.
type Options struct {
	// Connections is the most that are opened to Postgres; 0 means 4.
	Connections int
	// Upgrade allows a Postgres schema from an older release to be migrated.
	// An empty database, or a SQLite file, is always brought up to date.
	Upgrade bool
	// ReadOnly refuses every write. Nothing is created or migrated, but with Upgrade
	// an older SQLite file is read through a private copy.
	ReadOnly bool
	// MustExist keeps a missing or empty database from being created.
	MustExist bool
	// Yielding leaves the last of Postgres's connections to others.
	Yielding bool
}

// ErrNoDatabase means that a database which was not to be created is missing or has no tables.
var ErrNoDatabase = errors.New("there is no database yet")

// IsLasting reports whether trying again is sure to give the same error, unlike
// after an outage, a busy file or a full disk.
func IsLasting(err error) bool {
	return errors.Is(err, model.ErrNoRun) || errors.Is(err, model.ErrBadAnswer) || isLastingInSQLite(err)
}

// IsPostgres reports whether a location names Postgres rather than a SQLite file.
func IsPostgres(location string) bool {
	scheme, _, isURL := strings.Cut(strings.TrimSpace(location), "://")
	return isURL && (strings.EqualFold(scheme, "postgres") || strings.EqualFold(scheme, "postgresql"))
}

// connectionString matches a mistyped URL or a list of keywords. Taken for a path,
// it would put its password on the screen and in the name of a file.
var connectionString = regexp.MustCompile(`(?i)://|:[^/\\]*@|password\s*=|^postgres(ql)?:|^host\s*=`)

// otherNotations are ways to name a database that other programs take. As a path, each would make a new, empty one.
var otherNotations = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`(?i)^(dbname|user|service|port|hostaddr|sslmode|passfile|options|application_name|connect_timeout|server|database)\s*=|^\w+=\S*\s+\w+=`),
		"a list of keywords; write a URL, such as postgres://USER@HOST/DBNAME or postgres://?service=NAME"},
	{regexp.MustCompile(`^([\w.-]+@)?([\w.-]{2,}|\[[0-9a-fA-F:]+\]):\d+(/|$)|^([\w.-]+@)?(localhost|\d+(\.\d+){3})/`),
		"a server's address; put postgres:// before it"},
	{regexp.MustCompile(`(?i)^(sqlite3?|file|jdbc):|^:memory:`),
		"another program's way to name a database; give a SQLite file's path alone"},
}

// CheckLocation reports why a location is malformed, without opening it.
func CheckLocation(location string) error {
	location = strings.TrimSpace(location)
	if IsPostgres(location) {
		_, err := parsePostgres(location)
		return err
	}
	if location == "" || connectionString.MatchString(location) {
		return errors.New("the database must be a postgres:// URL or the path of a SQLite file")
	}
	for _, notation := range otherNotations {
		if !notation.pattern.MatchString(location) {
			continue
		}
		// An earlier release may have made a file of that name.
		if _, err := os.Stat(location); err != nil {
			return fmt.Errorf("the database looks like %s, or put ./ before a file of that name", notation.advice)
		}
	}
	return nil
}

// Open opens a postgres:// URL or the path of a SQLite file. Its errors never
// hold a password.
func Open(ctx context.Context, location string, options Options) (*DB, error) {
	location = strings.TrimSpace(location)
	var s *DB
	var err error
	if IsPostgres(location) {
		s, err = openPostgres(ctx, location, options)
	} else if err = CheckLocation(location); err == nil {
		s, err = openSQLite(ctx, location, options)
	}
	if err != nil {
		return nil, err
	}
	s.plans, err = lru.New[string, *search.Plan](cachedPlans)
	return s, err
}

// Close closes the database.
func (s *DB) Close() error {
	if s.tidy != nil {
		return s.tidy()
	}
	return s.db.Close()
}

// String names the database, without any password.
func (s *DB) String() string { return s.name }

// Ping checks that the database answers.
func (s *DB) Ping(ctx context.Context) error { return s.ask(ctx, s.db.PingContext) }

// Now reads the database's clock.
func (s *DB) Now(ctx context.Context) (time.Time, error) {
	now, err := scalar[int64](ctx, s.session, "SELECT {now}")
	return time.UnixMilli(now).UTC(), err
}

// RefusesWrites reports whether the server is read-only, as a standby is.
func (s *DB) RefusesWrites(ctx context.Context) (bool, error) {
	return scalar[bool](ctx, s.session, "SELECT {read only}")
}

// Plan returns the plan that a run was created with. It fails if this release
// cannot make that very plan.
func (s *DB) Plan(run model.Run) (*search.Plan, error) {
	if plan, ok := s.plans.Get(run.UID); ok {
		return plan, nil
	}
	plan, err := search.NewPlan(run.Spec)
	if err != nil {
		return nil, fmt.Errorf("run %d: %w", run.ID, err)
	}
	if plan.Fingerprint() != run.Fingerprint || plan.Tasks() != run.PlanTasks {
		return nil, fmt.Errorf("run %d has plan %s, but this build makes plan %s of it", run.ID, run.Fingerprint, plan.Fingerprint())
	}
	s.plans.Add(run.UID, plan)
	return plan, nil
}

func (s *DB) transact(ctx context.Context, work func(session) error) error {
	// A transaction keeps the context that it began with, so a timer limits each of its own steps.
	whole, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	within := func(step func() error) error {
		if s.limit > 0 {
			defer time.AfterFunc(s.limit, func() { cancel(context.DeadlineExceeded) }).Stop()
		}
		return s.failure(whole, step())
	}
	var tx *sql.Tx
	if err := within(func() (err error) { tx, err = s.db.BeginTx(whole, nil); return err }); err != nil {
		return err
	}
	defer func() { _ = within(tx.Rollback) }()
	inside := session{tx, s.dialect, s.readOnly}
	if s.begin != "" {
		if _, err := inside.exec(ctx, s.begin); err != nil {
			return err
		}
	}
	if err := work(inside); err != nil {
		return err
	}
	return within(tx.Commit)
}

// read runs queries under the settings that begin a transaction, but without SQLite's write lock.
func (s *DB) read(ctx context.Context, work func(session) error) error {
	if s.begin == "" {
		return work(s.session)
	}
	return s.transact(ctx, work)
}
