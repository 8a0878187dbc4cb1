package store_test

import (
	"bytes"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/store"
)

func wantOpenError(t *testing.T, location, want string) {
	t.Helper()
	st, err := store.Open(t.Context(), location, store.Options{})
	if err == nil {
		st.Close()
		t.Fatalf("opened %s", location)
	}
	if text := err.Error(); !strings.Contains(text, want) || strings.Contains(text, "\n") || strings.Contains(text, "s3cr") {
		t.Errorf("%s: got %q, want one line with %q and no password", location, text, want)
	}
}

func execSQL(location, statement string) {
	driver := "sqlite"
	if store.IsPostgres(location) {
		driver = "pgx"
	}
	db := must.Get(sql.Open(driver, location))
	defer db.Close()
	must.Get(db.Exec(statement))
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	teststore.EachLocation(t, func(t *testing.T, location string) {
		teststore.Open(t, location).Close()
		execSQL(location, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		wantOpenError(t, location, "newer release")
	})
}

func TestBadFilesAreNamedAndLeftAsTheyWere(t *testing.T) {
	dir := t.TempDir()
	text, foreign, cut := filepath.Join(dir, "notes.txt"), filepath.Join(dir, "foreign.db"), filepath.Join(dir, "cut.db")
	must.Do(os.WriteFile(text, bytes.Repeat([]byte("not a database\n"), 100), 0o600))
	execSQL(foreign, "CREATE TABLE runs (distance real)")
	teststore.Open(t, cut).Close()
	must.Do(os.Truncate(cut, 5000))
	for path, want := range map[string]string{text: "is damaged", cut: "is damaged", foreign: "other program's"} {
		before := must.Get(os.ReadFile(path))
		wantOpenError(t, path, want)
		if !bytes.Equal(before, must.Get(os.ReadFile(path))) {
			t.Errorf("%s was changed", path)
		}
	}
	wantOpenError(t, dir, "not a regular file")
	// Permissions do not bind root, and work otherwise on Windows.
	if os.Geteuid() > 0 {
		must.Do(os.Mkdir(filepath.Join(dir, "locked"), 0o500))
		wantOpenError(t, filepath.Join(dir, "locked", "new.db"), "cannot write")
	}
	wantOpenError(t, filepath.Join(text, "below.db"), "cannot create")
}

func TestAFileOfAnyNameKeepsItsRunsAndHasNoWriteAheadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "50% #1?mode=memory.db")
	st := must.Get(store.Open(t.Context(), path, store.Options{}))
	newRun(t, st, model.Local)
	st.Close()
	if runs := must.Get(teststore.Open(t, path).Runs(t.Context())); len(runs) != 1 {
		t.Errorf("%d runs after reopening", len(runs))
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		t.Error("it has a write-ahead log")
	}
}

func TestBadURLsNeverShowThePassword(t *testing.T) {
	t.Chdir(t.TempDir())
	closed := testserver.Address(t)
	wrongPassword := must.Get(url.Parse(testserver.Database(t)))
	wrongPassword.User = url.UserPassword(wrongPassword.User.Username(), "s3cret")
	for location, want := range map[string]string{
		wrongPassword.String():                                  "password authentication failed",
		"postgres://u:s3cret@" + closed + "/db":                 "connection refused",
		"POSTGRES://u:s3cret@" + closed + "/db":                 "connection refused",
		"postgres://u:1/s3cret@" + closed + "/db":               "percent-encode",
		"postgres://u:p@s3cret@" + closed + "/db":               "percent-encode",
		"postgres://u:s3cret@" + closed + "/db?sslmode=x":       "bad Postgres URL",
		"postgress://u:s3cret@" + closed + "/db":                "postgres:// URL",
		"u:s3cret@" + closed + "/db":                            "postgres:// URL",
		"postgresql:/u:s3cret@" + closed + "/db":                "postgres:// URL",
		"user=u Password = s3cret":                              "postgres:// URL",
		"postgres://u@" + closed + "/db&password=s3cret":        "password",
		"postgres://u@" + closed + "/db?user=u;Password=s3cret": "password",
		"postgres://u@" + closed + "/db?password=s3cret":        "connection refused",
		"user=u password=s3cret":                                "postgres:// URL",
	} {
		wantOpenError(t, location, want)
	}
}

func TestAnotherProgramsMigrationHistoryIsLeftAlone(t *testing.T) {
	const theirs = `CREATE TABLE goose_db_version (id integer, version_id bigint, is_applied boolean, tstamp timestamp);
		INSERT INTO goose_db_version VALUES (1, 20240101, true, NULL)`
	location := testserver.Database(t)
	execSQL(location, theirs)
	newRun(t, teststore.Open(t, location), model.Local)
	if runs := must.Get(teststore.Open(t, location).Runs(t.Context())); len(runs) != 1 {
		t.Errorf("%d runs after reopening", len(runs))
	}
	execSQL(location, "DO $$ BEGIN ASSERT (SELECT count(*) FROM goose_db_version) = 1; END $$")

	file := filepath.Join(t.TempDir(), "theirs.db")
	execSQL(file, theirs)
	wantOpenError(t, file, "other program's")
}

func TestOptionsOfLibpq(t *testing.T) {
	location := testserver.Database(t)
	for _, options := range []string{
		"keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=1000", "keepalives=0", "gssencmode=disable",
		"gssencmode=prefer&fallback_application_name=x&client_encoding=UTF8&sslcompression=0", "ssl_min_protocol_version=TLSv1.3", "target_session_attrs=read-write",
	} {
		teststore.Open(t, location+"&"+options)
	}
	teststore.Open(t, strings.Replace(location, "127.0.0.1", "db.invalid", 1)+"&hostaddr=127.0.0.1")
	for _, option := range []string{"gssencmode=require", "keepalives_idle=soon", "hostaddr=db", "sslcrl=list.pem"} {
		name, _, _ := strings.Cut(option, "=")
		wantOpenError(t, location+"&"+option, name)
	}
}
