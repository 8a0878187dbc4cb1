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
			wantFieldsKept(t, before[i], after[i])
		}
		if confirmed := c.status("1").TasksConfirmed; confirmed != 3 {
			t.Errorf("%d of the 3 verified tasks count as confirmed", confirmed)
		}

		for _, run := range decodeOutput[[]report.Run](c, "runs --json") {
			want := must.Get(search.Count(t.Context(), run.Spec.Problem))
			c.prints(fmt.Sprintf("resume %d --local --host new", run.ID), want.String())
			c.prints("audit "+saved(t, c.ok(fmt.Sprint("export ", run.ID))), want.String())
		}
		if hosts := c.status("8").Hosts; len(hosts) != 2 {
			t.Errorf("the run that was killed rests on %+v", hosts)
		}
	})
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
