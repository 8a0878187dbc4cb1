package dashboard

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

func TestSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, location string) {
		s := serve(t, location)
		for _, path := range []string{"/", "/workers", "/runs/1", "/runs/1/export", "/api/runs", "/healthz"} {
			s.want(path, http.StatusServiceUnavailable, "there is no database yet")
		}
		if offered := strings.Contains(s.want("/", http.StatusServiceUnavailable, "nqueens count"), "nqueens scheduler"); offered != store.IsPostgres(location) {
			t.Errorf("a scheduler is offered: %v", offered)
		}
		if _, err := os.Stat(filepath.Dir(location)); err == nil {
			t.Error("the dashboard made the database's folder")
		}

		db := openStore(t, location)
		s.want("/healthz", http.StatusOK, "ok")
		s.want("/", http.StatusOK, "No runs yet")
		s.want("/workers", http.StatusOK, "No workers")
		s.want("/api/runs", http.StatusOK, "[]")
		s.want("/api/workers", http.StatusOK, "[]")
		for _, id := range []string{"1", "-1", "one", "99999999999999999999"} {
			s.want("/runs/"+id, http.StatusNotFound, "No such run")
			s.want("/runs/"+id+"/export", http.StatusNotFound, "The export failed: no such run")
			s.want("/api/runs/"+id, http.StatusNotFound, `"error": "no such run`)
		}
		s.want("/a/b/c", http.StatusNotFound, "No such page", `href="./../../static/style.css"`)
		s.want("/api/other", http.StatusNotFound, `"error"`)
		if !store.IsPostgres(location) {
			return
		}

		createRun(t, db, 12, 50, model.Settings{Mode: model.Queued})
		s.want("/runs/1", http.StatusOK, "no scheduler is running", "no workers are running")
		for role, notice := range map[model.Role]string{model.RoleScheduler: "No scheduler is running", model.RoleWorker: "No workers can take tasks"} {
			s.want("/", http.StatusOK, notice)
			s.want("/workers", http.StatusOK, notice)
			must(t, db.Heartbeat(t.Context(), model.NewProcess(role), time.Hour))
			if strings.Contains(s.want("/", http.StatusOK), notice) {
				t.Errorf("with a %s the page still says %q", role, notice)
			}
		}
	})
}

func TestOutlastsPostgres(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a frozen database")
	}
	t.Parallel()
	server := testserver.Postgres(t)
	createRun(t, openStore(t, server.URL), 12, 50, model.Settings{Mode: model.Queued})
	early, late := serve(t, server.URL), serve(t, server.URL)
	early.want("/runs/1", http.StatusOK)

	server.Freeze()
	early.want("/healthz", http.StatusServiceUnavailable, "no answer within")
	server.Thaw()
	server.Kill()
	address, err := url.Parse(server.URL)
	must(t, err)
	password, _ := address.User.Password()
	for _, s := range []site{early, late} {
		if strings.Contains(s.want("/", http.StatusServiceUnavailable, "The database cannot be read"), password) {
			t.Error("the page shows the password")
		}
	}
	server.Restart()
	for _, s := range []site{early, late} {
		testserver.Eventually(t, "the run's page is back", func() bool {
			status, _ := s.request(http.MethodGet, "/runs/1")
			return status == http.StatusOK
		})
	}
}

func TestFollowsAReplacedFile(t *testing.T) {
	location := newSQLite(t)
	s := serve(t, location)
	for _, name := range []string{"first", "second"} {
		db := openStore(t, location)
		createRun(t, db, 8, 4, model.Settings{Mode: model.Local, Name: name})
		must(t, db.Close())
		before, err := os.ReadFile(location)
		must(t, err)
		s.want("/runs/1", http.StatusOK, name)
		if after, err := os.ReadFile(location); err != nil || string(after) != string(before) {
			t.Errorf("looking at the file changed it (%v)", err)
		}
		must(t, os.RemoveAll(filepath.Dir(location)))
		s.want("/", http.StatusServiceUnavailable, "No database")
	}
	must(t, os.Mkdir(filepath.Dir(location), 0o700))
	must(t, os.WriteFile(location, []byte(strings.Repeat("not SQLite\n", 20)), 0o600))
	s.want("/", http.StatusServiceUnavailable, "is not a database")
}

func TestCannotWrite(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		run := createRun(t, openStore(t, location), 8, 4, model.Settings{Mode: model.Local})
		err := (&opener{location: location}).use(t.Context(), func(db *store.DB) error {
			defer db.Close()
			return db.Delete(t.Context(), run.ID)
		})
		if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), "-", ""), "readonly") {
			t.Errorf("deleting a run gave %v", err)
		}
		s := serve(t, location)
		for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
			if status, _ := s.request(method, "/api/runs/1"); status != http.StatusMethodNotAllowed {
				t.Errorf("%s gave %d", method, status)
			}
		}
	})
}

func TestShowsFailuresAndDisputesAndExports(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		db, s := openStore(t, location), serve(t, location)
		run := createRun(t, db, 30, 50, model.Settings{Mode: model.Local})
		process := model.NewProcess(model.RoleLocal)
		jobs, err := coordinator.ClaimNext(t.Context(), db, run.RunKey, process.ID, 1)
		must(t, err)
		must(t, coordinator.Fail(t.Context(), db, jobs[0], process, errors.New("out of <memory>")))
		addAnswers(t, db, run, answer(1, beyond64, "left\u202eright"), answer(2, "40", "a"))
		addAnswers(t, db, run, answer(2, "41", "b"))

		s.want("/runs/1", http.StatusOK, "Task 0</strong> failed once", "out of &lt;memory&gt;", `id="dispute-2"`, ">40<", ">41<", ">open<", `left\u202eright`)
		var want strings.Builder
		_, err = export.WriteRun(t.Context(), &want, db, coordinator.Standing{Run: run})
		must(t, err)
		if got := s.want("/runs/1/export", http.StatusOK, beyond64); got != want.String() {
			t.Errorf("the export is\n%s\nwant\n%s", got, &want)
		}
	})
}

func TestSaysWhyATotalIsWithheld(t *testing.T) {
	location := newSQLite(t)
	db, s := openStore(t, location), serve(t, location)
	for tasks, subtotal := range []string{"64", "36"} {
		problem := search.Problem{N: 10, Queens: []board.Cell{{}}}
		plan, err := search.NewPlan(search.Spec{Problem: problem, Method: search.Prefix, TasksWanted: int64(tasks + 1)})
		must(t, err)
		run, err := db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Local})
		must(t, err)
		for task := range run.Tasks() {
			addAnswers(t, db, run, answer(task, subtotal, "a"))
		}
	}
	for _, path := range []string{"/", "/runs/1"} {
		if page := s.want(path, http.StatusOK, "run 1 counted 64, but run 2 counted 72", `runs/2">See run 2`, ">in question<"); strings.Contains(page, "badge done") {
			t.Errorf("%s calls a run in conflict done", path)
		}
	}

	run := createRun(t, db, 12, 50, model.Settings{Mode: model.Local})
	addAnswers(t, db, run, answer(2, "40", "a"))
	addAnswers(t, db, run, answer(2, "41", "b<"))
	s.want("/", http.StatusOK, "a dispute is open")
	s.want("/runs/3", http.StatusOK, "a dispute is open")
	addAnswers(t, db, run, answer(2, "40", "c"))
	s.want("/workers", http.StatusOK, "Suspect hosts", "b&lt;")
}

func TestComparesWithThePublishedValue(t *testing.T) {
	location := newSQLite(t)
	db, s := openStore(t, location), serve(t, location)
	finishedRun(t, db, 27, q27)
	finishedRun(t, db, 26, q27)
	finishedRun(t, db, 32, beyond64)
	createRun(t, db, 8, 1, model.Settings{Mode: model.Local, Shard: model.Shard{Index: 900, Count: 900}})
	finishedRun(t, db, 29, "28898919943828158328")
	s.want("/runs/5", http.StatusOK, "✓ agrees with the value reported by one program", "pnqueens")
	s.want("/runs/1", http.StatusOK, "✓ agrees")
	s.want("/runs/2", http.StatusOK, "✗ disagrees")
	s.want("/runs/3", http.StatusOK, "no published value")
	s.want("/runs/4", http.StatusOK, "A shard has no total")
	s.want("/", http.StatusOK, "✓ agrees", "✗ disagrees", "no published value")
	var run struct{ Count string }
	must(t, json.Unmarshal([]byte(s.want("/api/runs/3", http.StatusOK)), &run))
	if run.Count != beyond64 {
		t.Errorf("the JSON's count is %s", run.Count)
	}
}
