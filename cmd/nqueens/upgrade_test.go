package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

// released reads a file that a release wrote; testdata/released/populate.sh says how.
func released(name string) string { return string(must.Get(os.ReadFile("testdata/released/" + name))) }

// wantFieldsKept compares two JSON objects. The second may have more fields.
func wantFieldsKept(t *testing.T, before, after []byte) {
	t.Helper()
	var old, now map[string]json.RawMessage
	must.Do(json.Unmarshal(before, &old))
	must.Do(json.Unmarshal(after, &now))
	for field, value := range old {
		passing := slices.Contains([]string{"stalled", "tasks_running", "seconds_left", "projected"}, field)
		if !passing && string(now[field]) != string(value) {
			t.Errorf("%s was %s and is now %s, in %s", field, value, now[field], after)
		}
	}
}

func TestDatabasesOfSchemaOneOpenWholeAndEveryRunFinishes(t *testing.T) {
	const decidedByKernels = 5 // the run in which one host outvoted another
	teststore.EachLocation(t, func(t *testing.T, location string) {
		c, fixture := cli{T: t, db: location}, "sqlite-1"
		if store.IsPostgres(location) {
			fixture = "postgres-1"
		}
		teststore.Exec(t, location, released(fixture+".sql"))
		if store.IsPostgres(location) { // a shared database is upgraded only on request
			c.fails("runs", exitFailure, "run nqueens migrate")
			c.ok("migrate")
		}

		var before []json.RawMessage
		must.Do(json.Unmarshal([]byte(released(fixture+".json")), &before))
		after := decodeOutput[[]json.RawMessage](c, "runs --json")
		if len(after) != len(before) {
			t.Fatalf("%d runs became %d", len(before), len(after))
		}
		for i := range before {
			if i+1 != decidedByKernels {
				wantFieldsKept(t, before[i], after[i])
			}
		}
		c.wantNoTotal(fmt.Sprint(decidedByKernels))
		if confirmed := c.status("1").TasksConfirmed; confirmed != 3 {
			t.Errorf("%d of the 3 verified tasks count as confirmed", confirmed)
		}

		for _, run := range decodeOutput[[]report.Run](c, "runs --json") {
			want := must.Get(search.Count(t.Context(), run.Spec.Problem))
			c.run(fmt.Sprintf("resume %d --local --host new", run.ID)) // a dispute that this opens takes a third host
			c.prints(fmt.Sprintf("resume %d --local --host newer", run.ID), want.String())
			c.prints("audit "+saved(t, c.ok(fmt.Sprint("export ", run.ID))), want.String())
		}
		if hosts := c.status("8").Hosts; len(hosts) != 2 {
			t.Errorf("the run that was killed rests on %+v", hosts)
		}
	})
}

func TestStoredTotalsThatRestOnOneTokenAreWithheldUntilConfirmed(t *testing.T) {
	open := func() cli {
		c := cli{T: t, db: testserver.Database(t)}
		teststore.Exec(t, c.db, released("postgres-4.sql"))
		c.ok("migrate")
		return c
	}
	var before []report.Run
	must.Do(json.Unmarshal([]byte(released("postgres-4.json")), &before))
	c := open()
	if status := c.status("3"); status.Count != before[2].Count {
		t.Errorf("%+v", status)
	}
	for _, run := range []int{1, 2, 4} {
		c.wantNoTotal(fmt.Sprint(run))
		if text := c.ok(fmt.Sprint("export ", run)); strings.Contains(text, "adas-laptop") {
			t.Errorf("the export names a volunteer's machine:\n%s", text)
		}
		c.prints(fmt.Sprintf("resume %d --local --host new", run), before[run-1].Count)
	}
	if status := c.status("2"); status.TasksConfirmed == status.Tasks {
		t.Errorf("%d of %d tasks were counted again, though one pass is enough", status.TasksConfirmed, status.Tasks)
	}

	c = open()
	c.says("tokens own ada", 0, "2 runs")
	for _, run := range before[:2] {
		if status := c.status(fmt.Sprint(run.ID)); status.Count != run.Count || status.Hosts[0].Host != "ada/adas-laptop" {
			t.Errorf("%+v", status)
		}
	}
	c.says("workers distrust ada", 0, "Host ada/adas-laptop is distrusted")
	c.wantNoTotal("1")
}

func TestExportsOfFormatOneOpenWhole(t *testing.T) {
	c, before := newLaptop(t), released("export-1.jsonl")
	c.prints("audit --recount all "+saved(t, before), "724")
	c.prints("import "+saved(t, before), "1")
	after := strings.Split(c.ok("export 1"), "\n")
	for i, line := range strings.Split(strings.TrimSpace(before), "\n") {
		wantFieldsKept(t, []byte(line), []byte(after[i]))
	}
}
