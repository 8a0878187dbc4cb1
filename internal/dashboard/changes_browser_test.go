package dashboard

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// stage is a tab, and the dashboard of a new database.
type stage struct {
	tab
	site     site
	db       *store.DB
	location string
}

// countedRun is a run of n=8 in two tasks, one by each of two hosts.
func countedRun(t testing.TB, db *store.DB, name string) model.Run {
	run := createRun(t, db, 8, 2, model.Settings{Mode: model.Local, Name: name})
	addAnswers(t, db, run, answer(0, "46", "steady"), answer(1, "46", hostileHost))
	return run
}

func (s stage) withoutDatabase(during func()) {
	must(s.t, os.Rename(s.location, s.location+".away"))
	during()
	must(s.t, os.Rename(s.location+".away", s.location))
}

// The steps share one browser, since starting it takes longer than any of them.
func TestBrowserKeepsUpWithChanges(t *testing.T) {
	t.Parallel()
	b := openTab(t)
	for _, step := range []func(stage){selectionHoldsNoWithdrawnTotal, pageStaysOnItsRun, exportSaysThatItFailed, narrowPageKeepsWordsWhole} {
		location := newSQLite(t)
		step(stage{b, serve(t, location), openStore(t, location), location})
	}
}

func selectionHoldsNoWithdrawnTotal(s stage) {
	run := countedRun(s.t, s.db, "")
	s.open(s.site.URL + "/runs/1")
	s.MustElement("#count .number").MustDoubleClick()
	s.want("getSelection()", "92")
	s.awaitUpdates()
	s.want("getSelection()", "92")
	s.withoutDatabase(func() {
		s.await("#outage", "No database")
		s.await("#live", "Offline")
	})
	s.await("#live", "Held")

	_, err := coordinator.Distrust(s.t.Context(), s.db, hostileHost, func(int64) {})
	must(s.t, err)
	s.await("#progress", "1 of 2")
	s.want(`document.querySelector("#count, .good")`, "null")
	s.await("#summary", "was distrusted")
	s.wantSound()

	s.selectText("h1")
	must(s.t, s.db.Delete(s.t.Context(), run.ID))
	s.await("h1", "No such run")

	s.open(s.site.URL + "/workers")
	s.await("#distrusted", hostileHost)
	s.wantSound()
}

func pageStaysOnItsRun(s stage) {
	s.open(s.site.URL + "/runs/big")
	s.await("h1", "No such run")
	run := countedRun(s.t, s.db, "big")
	s.await("h1", "n=8")
	s.want("location.pathname", "/runs/1")
	s.open(s.site.URL + "/runs/big")

	_, err := coordinator.Set(s.t.Context(), s.db, run, coordinator.Changes{Name: new("old")})
	must(s.t, err)
	createRun(s.t, s.db, 9, 2, model.Settings{Mode: model.Local, Name: "big"})
	s.await("#heading", "run 1 · old")
}

func exportSaysThatItFailed(s stage) {
	countedRun(s.t, s.db, "")
	s.open(s.site.URL + "/runs/1")
	s.withoutDatabase(func() {
		s.MustElement("#export").MustClick()
		s.await("#export-failure", "The export failed")
		s.await("#count", "92")
		s.await("#live", "Offline")
	})
	s.await("#live", "Live")

	downloaded := s.Browser().MustWaitDownload()
	s.MustElement("#export").MustClick()
	if file := string(downloaded()); !strings.Contains(file, `"count":"46"`) {
		s.t.Errorf("the download is %q", file)
	}
	s.want(`document.querySelector("#export-failure").innerText`, "")
	s.want("location.pathname", "/runs/1")
}

func narrowPageKeepsWordsWhole(s stage) {
	problem := search.Problem{N: 28, Queens: []board.Cell{{Row: 0, Col: 3}}, Blocked: []board.Cell{{Row: 5, Col: 0}}}
	plan, err := search.NewPlan(search.Spec{Problem: problem, Method: search.Prefix, TasksWanted: 100})
	must(s.t, err)
	run, err := s.db.CreateRun(s.t.Context(), plan, model.Settings{Mode: model.Local})
	must(s.t, err)
	for task := range int64(40) {
		addAnswers(s.t, s.db, run, answer(task, fmt.Sprint(1e15+task*1e13), "steady"))
	}
	s.MustSetViewport(360, 800, 1, false)
	s.open(s.site.URL + "/runs/1")
	s.await("#total", "95% interval")
	s.want(`document.querySelector("#json").offsetTop > document.querySelector("h1").getBoundingClientRect().bottom`, "true")
	s.want(`[...document.querySelectorAll(".number")].filter((n) => n.firstChild.offsetTop !== n.lastChild.offsetTop).length`, "0")
	s.wantSound()
}
