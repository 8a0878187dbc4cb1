package dashboard

import (
	"context"
	"fmt"
	"math/big"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// gatedSolver is the real solver, but solves a task only when the test lets it.
type gatedSolver struct {
	*search.Solver
	gate <-chan struct{}
}

func (s gatedSolver) Solve(ctx context.Context, plan *search.Plan, task int64) (*big.Int, error) {
	select {
	case <-s.gate:
	case <-ctx.Done():
	}
	return s.Solver.Solve(ctx, plan, task)
}

// startCount counts a run in the background, as many tasks at a time as allow is given.
func startCount(t *testing.T, db *store.DB, run model.Run) (allow func(tasks int64)) {
	gate := make(chan struct{}, 2*run.Tasks())
	w, err := worker.New(t.Context(), worker.Config{Host: hostileHost, Threads: 1, NewSolver: func(kernel search.Kernel) (worker.Solver, error) {
		solver, err := search.NewSolver(kernel)
		return gatedSolver{solver, gate}, err
	}})
	must(t, err)
	var counting errgroup.Group
	counting.Go(func() error {
		_, err := local.Count(t.Context(), db, w, run, nil)
		return err
	})
	t.Cleanup(func() { _ = counting.Wait() }) // the page shows whether it finished
	return func(tasks int64) {
		for range tasks {
			gate <- struct{}{}
		}
	}
}

func (b tab) selectText(selector string) string {
	b.eval(fmt.Sprintf("getSelection().selectAllChildren(document.querySelector(%q))", selector))
	return b.eval("getSelection()")
}

func TestBrowserFollowsALiveRun(t *testing.T) {
	if testing.Short() {
		t.Skip("follows a whole count")
	}
	t.Parallel()
	location := newSQLite(t)
	s, b := serve(t, location), openTab(t)

	b.open(s.URL)
	b.await("h1", "No database")
	b.await("main", "nqueens count 18")
	b.await("#live", "Offline")
	db := openStore(t, location)
	b.await("main", "No runs yet")
	run := createRun(t, db, 12, 200, model.Settings{Mode: model.Local, Name: hostileName})
	b.await("#why-1", "no process is counting it")
	allow := startCount(t, db, run)

	// A row keeps the focus while others come in above it.
	for range 6 {
		b.Keyboard.MustType(input.Tab)
	}
	b.want("document.activeElement.pathname", "/runs/1")
	createRun(t, db, 9, 10, model.Settings{Mode: model.Local, Name: strings.Repeat("W", 200)})
	b.await("tbody tr", "n=9")
	b.await("#run-1", hostileName)
	b.want("document.activeElement.pathname", "/runs/1")
	b.wantSound()

	b.open(s.URL + "/workers")
	b.await("#workers", hostileHost)
	b.wantSound()

	b.open(s.URL + "/runs/1")
	b.await("#heading", hostileName)
	b.await("#total", "Too early")
	allow(40)
	b.await("#progress", "40 of 200")
	b.await("#hosts", hostileHost)
	b.await("#total", "95% interval")

	testserver.Eventually(t, "the next subtotal adds a point to the charts", func() bool {
		history, err := db.History(t.Context(), run.ID)
		must(t, err)
		return time.Since(history[len(history)-1].At) > time.Second
	})

	// A selection holds the whole page, which says so. The focus and the chosen square stay through updates.
	b.await("#export", "partial")
	b.MustElement(".map i:nth-child(50)").MustClick()
	b.Keyboard.MustType(input.ArrowRight)
	b.await("#square", "From task 50: 0 done")
	selected := b.selectText("#projected")
	b.await("#live", "Held")
	b.await("#held", "while text is selected")
	allow(40)
	testserver.Eventually(t, "80 tasks are done", func() bool { return strings.Contains(s.want("/api/runs/1", http.StatusOK), `"tasks_done": 80`) })
	b.awaitUpdates()
	b.await("#progress", "40 of 200")
	b.want("getSelection()", selected)
	b.eval("getSelection().removeAllRanges()")
	b.await("#progress", "80 of 200")
	b.await("#square", "From task 50: 1 done")
	b.want("document.activeElement.parentNode.className", "map")
	b.await("#live", "Live")
	b.MustElement(".map i:last-child").MustDoubleClick()
	b.want("getSelection()", "")

	b.MustElement("#live").MustFocus().MustType(input.Enter)
	b.await("#live", "Paused")
	allow(run.Tasks())
	awaitDone(t, s)
	b.await("#progress", "80 of 200")
	b.Keyboard.MustType(input.Enter)
	b.await("#total", "agrees with the published value")
	b.want(`document.querySelector("#count").innerText`, "14200")
	b.want(`document.querySelectorAll(".map :not(.done)").length`, "0")
	b.want(`document.querySelectorAll(".plot svg").length`, "3")
	b.want("document.title", "100% · n=12 · nqueens")
	b.wantSound()

	// Through an outage the page says so, and keeps what it last saw.
	must(t, os.Rename(location, location+".away"))
	b.await("#outage", "No database")
	b.await("#count", "14200")
	must(t, os.Rename(location+".away", location))
	b.await("#live", "Live")
	b.want(`document.querySelector("#outage").innerText`, "")

	finishedRun(t, db, 27, q27)
	finishedRun(t, db, 32, beyond64)
	b.open(s.URL)
	b.await("#run-3", q27)
	b.await("#run-4", beyond64)
	b.wantSound()
	b.open(s.URL + "/runs/4")
	if copied := b.selectText("#count"); copied != beyond64 {
		t.Errorf("the count is copied as %q", copied)
	}
	b.MustSetViewport(320, 800, 1, false)
	b.want(`[...document.querySelectorAll(".number > span")].filter((group) => group.getClientRects().length > 1).length`, "0")
	b.wantSound()

	for scheme, background := range map[string]string{"light": "rgb(245, 245, 248)", "dark": "rgb(16, 17, 22)"} {
		must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(b))
		b.want("getComputedStyle(document.body).backgroundColor", background)
	}

	b.eval("getSelection().removeAllRanges()")
	s.Close()
	b.await("#outage", "The dashboard does not answer")
}

func awaitDone(t *testing.T, s site) {
	testserver.Eventually(t, "the run is done", func() bool {
		return strings.Contains(s.want("/api/runs/1", http.StatusOK), `"state": "done"`)
	})
}
