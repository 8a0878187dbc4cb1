package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

func readRuns(ctx context.Context, db *store.DB, _ int64) ([]report.Run, error) {
	return report.Runs(ctx, db)
}

func readStatus(ctx context.Context, db *store.DB, id int64) (report.Status, error) {
	return report.RunStatus(ctx, db, model.RunKey{ID: id})
}

func readWorkers(ctx context.Context, db *store.DB, _ int64) ([]report.Worker, error) {
	cluster, err := report.Workers(ctx, db)
	return cluster.Workers, err
}

func serveJSON[T any](d *Dashboard, read reader[T]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := read.answer(d, r)
		if err != nil {
			writeJSONError(w, err)
			return
		}
		writeJSON(w, http.StatusOK, value)
	}
}

func writeJSONError(w http.ResponseWriter, err error) {
	writeJSON(w, statusOf(err), struct {
		Error string `json:"error"`
	}{err.Error()})
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // it fails only if the client has gone
}

func readExportable(ctx context.Context, db *store.DB, id int64) (coordinator.Standing, error) {
	run, err := coordinator.Look(ctx, db, model.RunKey{ID: id})
	if err == nil {
		_, err = db.Plan(run.Run)
	}
	return run, err
}

func (d *Dashboard) serveExport(w http.ResponseWriter, r *http.Request) {
	run, err := reader[coordinator.Standing](readExportable).answer(d, r)
	if err != nil {
		http.Error(w, "The export failed: "+err.Error(), statusOf(err))
		return
	}
	w.Header().Set("Content-Type", "application/jsonl")
	partial := "-partial"
	if run.State == model.Done {
		partial = ""
	}
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="nqueens-run-%d%s.jsonl"`, run.ID, partial))
	if r.Method == http.MethodHead {
		return
	}
	err = d.database.use(r.Context(), func(db *store.DB) error {
		if _, err := export.WriteRun(r.Context(), w, db, run); err != nil {
			return err
		}
		// To WriteRun, a run that is deleted meanwhile only seems to end.
		_, err := db.RunByUID(r.Context(), run.UID)
		return err
	})
	if err != nil {
		// Breaking the connection is the one way left to say that the file is cut short.
		panic(http.ErrAbortHandler)
	}
}
