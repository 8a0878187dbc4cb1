package dashboard

import (
	"net/http"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	location := newSQLite(t)
	s, db := serve(t, location), openStore(t, location)
	for n, name := range []string{"Ada's q/8", "twin", "twin"} {
		createRun(t, db, 8+n, 10, model.Settings{Mode: model.Local, Name: name})
	}
	for _, path := range []string{"/runs/1/", "/runs/ada's%20Q%2F8", "/runs/Ada's%20q%2F8/"} {
		s.want(path, http.StatusOK, "<h1>n=8</h1>")
	}
	s.want("/api/runs/Ada's%20q%2F8", http.StatusOK, `"run": 1`)
	s.want("/runs", http.StatusOK, "<h1>Runs</h1>")
	s.want("/runs/", http.StatusOK, "<h1>Runs</h1>")
	s.want("/workers/", http.StatusOK, "<h1>Workers</h1>")
	s.want("/runs/twin", http.StatusConflict, "2 runs are named", `runs/2">run 2: n=9`, `runs/3">run 3: n=10`)
	s.want("/api/runs/twin", http.StatusConflict, "2 runs are named")
}

func TestFixedQueensAreDrawn(t *testing.T) {
	location := newSQLite(t)
	s, db := serve(t, location), openStore(t, location)
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: 9, Queens: []board.Cell{{Row: 1, Col: 2}}, Blocked: []board.Cell{{Row: 5, Col: 0}}}})
	must(t, err)
	_, err = db.CreateRun(t.Context(), plan, model.Settings{Mode: model.Local})
	must(t, err)
	s.want("/runs/1", http.StatusOK, `href="#queen" x="80" y="40"`, `href="#mark" x="0" y="200"`)
	createRun(t, db, 9, 10, model.Settings{Mode: model.Local})
	if strings.Contains(s.want("/runs/2", http.StatusOK), `id="board"`) {
		t.Error("an empty board is drawn")
	}
}
