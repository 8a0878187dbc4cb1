package dashboard

import (
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const (
	hostileName = `</title><script>window.hacked=1</script>{{.}} & "q"`
	hostileHost = `"><img src=x onerror="window.hacked=1">`
	// q27 is too long for a float64, and beyond64 for a uint64. It is a multiple of 8, as Q(32) must be.
	q27      = "234907967154122528"
	beyond64 = "123456789012345678901234560"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "new", "queens.db") }

func onBothDatabases(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, testserver.Database(t)) })
}

func openStore(t testing.TB, location string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), location, store.Options{})
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

type site struct {
	*httptest.Server
	t testing.TB
}

func serve(t testing.TB, location string) site {
	t.Helper()
	d, err := New(location)
	must(t, err)
	server := httptest.NewServer(d)
	t.Cleanup(d.Close)
	t.Cleanup(server.Close)
	return site{server, t}
}

func (s site) request(method, path string) (status int, body string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, nil)
	must(s.t, err)
	response, err := s.Client().Do(request)
	must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, string(text)
}

// want gets a path, and checks its status and that it says each phrase.
func (s site) want(path string, status int, phrases ...string) string {
	s.t.Helper()
	got, body := s.request(http.MethodGet, path)
	if got != status {
		s.t.Fatalf("%s gave %d, want %d:\n%s", path, got, status, body)
	}
	for _, phrase := range phrases {
		if !strings.Contains(body, phrase) {
			s.t.Errorf("%s does not say %q:\n%s", path, phrase, body)
		}
	}
	return body
}

func createRun(t testing.TB, db *store.DB, n int, tasks int64, settings model.Settings) model.Run {
	t.Helper()
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: n}, Method: search.Prefix, TasksWanted: tasks})
	must(t, err)
	run, err := db.CreateRun(t.Context(), plan, settings)
	must(t, err)
	return run
}

func number(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

func answer(task int64, subtotal, host string) model.Answer {
	return model.Answer{Task: task, Subtotal: number(subtotal), Host: host, Kernel: search.Go, Build: "test", CPU: time.Second}
}

func addAnswers(t testing.TB, db *store.DB, run model.Run, answers ...model.Answer) {
	t.Helper()
	_, err := coordinator.Import{Tasks: slices.Chunk(answers, 1)}.Into(t.Context(), db, run)
	must(t, err)
}

// finishedRun stands in for a count that is too long for a test.
func finishedRun(t testing.TB, db *store.DB, n int, total string) {
	t.Helper()
	run := createRun(t, db, n, 100, model.Settings{Mode: model.Local})
	_, err := db.Update(t.Context(), run.RunKey, func(l *store.Ledger) error {
		l.Run.State, l.Run.Total, l.Run.FinishedAt, l.Run.Progress.TasksDone = model.Done, number(total), l.Now, run.Tasks()
		return nil
	})
	must(t, err)
}
