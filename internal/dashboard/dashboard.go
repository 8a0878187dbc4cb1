// Package dashboard serves read-only pages and JSON about a database's runs and
// workers. Pages are drawn on the server; a small script keeps them up to date.
package dashboard

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

//go:embed static templates
var files embed.FS

// contentPolicy lets a page load only from this server, and run no inline script or style.
const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'"

// Dashboard is an http.Handler. It outlasts any outage of its database.
type Dashboard struct {
	database opener
	mux      *http.ServeMux
}

// New makes the dashboard of a postgres:// URL or a SQLite file, which need not exist yet.
func New(location string) (*Dashboard, error) {
	if err := store.CheckLocation(location); err != nil {
		return nil, err
	}
	d := &Dashboard{database: opener{location: location}, mux: http.NewServeMux()}
	d.mux.Handle("GET /{$}", servePage(d, "runs", readRunsPage))
	d.mux.Handle("GET /runs/{id}", d.byNumber(servePage(d, "run", readRunPage)))
	d.mux.Handle("GET /workers", servePage(d, "workers", readWorkersPage))
	d.mux.HandleFunc("GET /runs", redirect("./"))
	d.mux.HandleFunc("GET /runs/{$}", redirect("../"))
	d.mux.HandleFunc("GET /workers/{$}", redirect("../workers"))
	d.mux.HandleFunc("GET /runs/{id}/{$}", func(w http.ResponseWriter, r *http.Request) {
		redirect("../"+url.PathEscape(r.PathValue("id")))(w, r)
	})
	d.mux.HandleFunc("GET /runs/{id}/export", d.serveExport)
	d.mux.Handle("GET /api/runs", serveJSON(d, readRuns))
	d.mux.Handle("GET /api/runs/{id}", serveJSON(d, readStatus))
	d.mux.Handle("GET /api/workers", serveJSON(d, readWorkers))
	d.mux.HandleFunc("GET /healthz", d.serveHealth)
	d.mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "static/"+r.PathValue("file"))
	})
	d.mux.HandleFunc("GET /", d.serveElsewhere)
	return d, nil
}

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	d.mux.ServeHTTP(w, r)
}

// Close closes the database.
func (d *Dashboard) Close() { d.database.close() }

// Health is nil if the database can be read.
func (d *Dashboard) Health(ctx context.Context) error {
	return d.database.query(ctx, func(ctx context.Context, db *store.DB) error {
		_, err := db.SchemaVersion(ctx)
		return err
	})
}

func (d *Dashboard) serveHealth(w http.ResponseWriter, r *http.Request) {
	if err := d.Health(r.Context()); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// redirect keeps its address relative, as http.Redirect does not, so that a proxy may add a prefix.
func redirect(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", address)
		w.WriteHeader(http.StatusFound)
	}
}

// byNumber sends a run's name on to its number, since a name can pass to another run while the page is open.
func (d *Dashboard) byNumber(numbered http.HandlerFunc) http.HandlerFunc {
	readID := reader[int64](func(_ context.Context, _ *store.DB, id int64) (int64, error) { return id, nil })
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := strconv.ParseInt(r.PathValue("id"), 10, 64); err == nil {
			numbered(w, r)
		} else if id, err := readID.answer(d, r); err != nil {
			d.writeTrouble(w, r, err)
		} else {
			redirect(fmt.Sprint(id))(w, r)
		}
	}
}

var errNoRoute = errors.New("there is nothing at this address")

func (d *Dashboard) serveElsewhere(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/api/") {
		writeJSONError(w, errNoRoute)
	} else {
		d.writeTrouble(w, r, errNoRoute)
	}
}

// reader fetches what one route shows. id is the run in its path, if there is one.
type reader[T any] func(ctx context.Context, db *store.DB, id int64) (T, error)

func (read reader[T]) answer(d *Dashboard, r *http.Request) (value T, err error) {
	err = d.database.query(r.Context(), func(ctx context.Context, db *store.DB) error {
		var run model.Run
		if text := r.PathValue("id"); text != "" {
			if run, err = findRun(ctx, db, text); err != nil {
				return err
			}
		}
		value, err = read(ctx, db, run.ID)
		return err
	})
	return value, err
}

// namesakesError is coordinator.ErrNamesakes, with the runs to choose from.
type namesakesError struct {
	error
	runs []report.Run
}

func findRun(ctx context.Context, db *store.DB, text string) (model.Run, error) {
	run, err := coordinator.FindRun(ctx, db, text)
	if !errors.Is(err, coordinator.ErrNamesakes) {
		return run, err
	}
	runs, listErr := report.Runs(ctx, db)
	runs = slices.DeleteFunc(runs, func(other report.Run) bool { return !strings.EqualFold(other.Name, strings.TrimSpace(text)) })
	return run, cmp.Or[error](listErr, &namesakesError{err, runs})
}

func statusOf(err error) int {
	if errors.Is(err, model.ErrNoRun) || errors.Is(err, errNoRoute) {
		return http.StatusNotFound
	}
	if errors.As(err, new(*namesakesError)) {
		return http.StatusConflict
	}
	return http.StatusServiceUnavailable
}
