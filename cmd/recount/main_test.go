package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func header(plan *search.Plan) string {
	var parts []string
	for _, p := range plan.Parts() {
		parts = append(parts, fmt.Sprintf(`{"pass":%d,"kind":%q,"coefficient":%d,"tasks":%d}`, p.Pass, p.Kind, p.Coefficient, p.Tasks))
	}
	spec := strings.Trim(string(must.Get(json.Marshal(plan.Spec()))), "{}")
	return fmt.Sprintf(`{"format":"nqueens-export","format_version":1,%s,"fingerprint":%q,"parts":[%s]}`+"\n", spec, plan.Fingerprint(), strings.Join(parts, ","))
}

func recount(t *testing.T, name, export, task string) (subtotal string, err error) {
	path := filepath.Join(t.TempDir(), name)
	must.Do(os.WriteFile(path, []byte(export), 0o600))
	var stdout, stderr bytes.Buffer
	err = run([]string{path, task}, &stdout, &stderr)
	return strings.TrimSpace(stdout.String()), err
}

func TestSubtotalsAreTheProducts(t *testing.T) {
	random, solver := rand.New(rand.NewPCG(1, 2)), must.Get(search.NewSolver(search.Auto))
	for kind, sizes := range map[search.Kind][2]int{search.All: {1, 14}, search.Distinct: {4, 9}, search.HalfTurn: {4, 23}, search.QuarterTurn: {4, 37}} {
		for n := sizes[0]; n <= sizes[1]; n++ {
			for _, wanted := range []int64{2, 7 + random.Int64N(40), 100 + random.Int64N(5000)} {
				plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n, Kind: kind}, TasksWanted: wanted, DoubleCheck: true, Version: 2}))
				for task := range min(plan.Tasks(), 8) {
					want := must.Get(solver.Solve(t.Context(), plan, task)).String()
					if got, err := recount(t, "run.jsonl", header(plan), fmt.Sprint(task)); err != nil || got != want {
						t.Fatalf("%+v, task %d: %s, %v; want %s", plan.Spec(), task, got, err, want)
					}
				}
			}
		}
	}
}

func TestSubtotalsOfRolledBoards(t *testing.T) {
	random, solver := rand.New(rand.NewPCG(3, 4)), must.Get(search.NewSolver(search.Auto))
	var specs []search.Spec
	for n := 2; n <= 14; n += 2 {
		for _, wanted := range []int64{0, 7 + random.Int64N(40), 100 + random.Int64N(5000)} {
			specs = append(specs, search.Spec{Problem: search.Problem{N: n}, TasksWanted: wanted})
		}
	}
	specs = append(specs, search.Spec{Problem: search.Problem{N: 12, Kind: search.Distinct}, TasksWanted: 12})
	if !testing.Short() {
		specs = append(specs, search.Spec{Problem: search.Problem{N: 18}, TasksWanted: 3000}, search.Spec{Problem: search.Problem{N: 22}, TasksWanted: 4_000_000})
	}
	for _, spec := range specs {
		spec.DoubleCheck, spec.Version = true, 3
		plan := must.Get(search.NewPlan(spec))
		for task := range min(plan.Tasks(), 8) {
			want := must.Get(solver.Solve(t.Context(), plan, task)).String()
			if got, err := recount(t, "run.jsonl", header(plan), fmt.Sprint(task)); err != nil || got != want {
				t.Fatalf("%+v, task %d: %s, %v; want %s", plan.Spec(), task, got, err, want)
			}
		}
	}
}

// A default task of these boards is too long to recount here.
func TestLargeRolledBoardsHaveTheProductsNumberOfTiles(t *testing.T) {
	for n, size := range map[int]int{28: 4096, 30: 1024, 32: 512} {
		tiles := 0
		for range (part{}).rolledTiles(ring(n), size) {
			tiles++
		}
		task := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n}, Version: 3})).Describe(0)
		if want := fmt.Sprintf("of the %d with %d units", tiles, size); !strings.Contains(task, want) {
			t.Errorf("n=%d: task 0 is %q, not tiles %s", n, task, want)
		}
	}
}

func TestSubtotalsOfLargeBoards(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	solver := must.Get(search.NewSolver(search.Auto))
	for _, problem := range []search.Problem{{N: 21}, {N: 22}, {N: 35, Kind: search.HalfTurn}, {N: 30, Kind: search.HalfTurn}, {N: 65, Kind: search.QuarterTurn}} {
		plan := must.Get(search.NewPlan(search.Spec{Problem: problem, TasksWanted: 4_000_000, DoubleCheck: true, Version: 2}))
		for task := range int64(4) {
			want := must.Get(solver.Solve(t.Context(), plan, task)).String()
			if got, err := recount(t, "run.jsonl", header(plan), fmt.Sprint(task)); err != nil || got != want {
				t.Errorf("%s, task %d: %s, %v; want %s", problem, task, got, err, want)
			}
		}
	}
}

func TestExports(t *testing.T) {
	headerOf := func(spec search.Spec) string { return header(must.Get(search.NewPlan(spec))) }
	eight := search.Problem{N: 8}
	head, right, wrong := headerOf(search.Spec{Problem: eight, TasksWanted: 1}), `{"task":0,"count":"92","new":[1]}`+"\n", `{"task":0,"count":"93"}`+"\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must.Get(packer.Write([]byte(head + right)))
	must.Do(packer.Close())
	for _, c := range []struct{ name, export, task, printed, failure string }{
		{"a.jsonl", head + right + right, "0", "92", ""},
		{"a.jsonl.gz", packed.String(), "0", "92", ""},
		{"a.jsonl", strings.ReplaceAll("\ufeff"+head+"\n"+right+head, "\n", "\r\n"), "0", "92", ""},
		{"a.jsonl", strings.Replace(head, `"format_version":1`, `"format_version":2`, 1) + right, "0", "92", ""},
		{"a.jsonl", head + right + wrong, "0", "92", `has the subtotal "93" for task 0, but it recounts to 92`},
		{"a.jsonl", strings.Replace(head, "{", `{"open_disputes":[{"task":0,"answers":[{"count":"92"},{"count":"94"}]}],`, 1), "0", "92", `has the subtotal "94"`},
		{"a.jsonl.gz", packed.String()[:packed.Len()-4], "0", "", "unexpected EOF"},
		{"a.jsonl", head + right[:9], "0", "", "line 2 is not a line of an export"},
		{"a.jsonl", head + headerOf(search.Spec{Problem: search.Problem{N: 9}}), "0", "", "line 2 is the header of another plan"},
		{"a.jsonl", right, "0", "", "does not start with the header"},
		{"a.jsonl", "", "0", "", "does not start with the header"},
		{"a.jsonl", head, "1", "", "there is no task 1"},
		{"a.jsonl", head, "-1", "", "whole number"},
		{"a.jsonl", strings.Replace(head, `"plan_version":1`, `"plan_version":99`, 1), "0", "", "plan version 99"},
		{"a.jsonl", headerOf(search.Spec{Problem: eight, Method: search.Prefix}), "0", "", "parity method"},
		{"a.jsonl", headerOf(search.Spec{Problem: search.Problem{N: 8, Kind: search.HalfTurn}, Version: 1}), "0", "", "neither tiles nor cores"},
	} {
		got, err := recount(t, c.name, c.export, c.task)
		if got != c.printed || (err == nil) != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) {
			t.Errorf("%q, task %s: %q, %v; want %q and %q", c.export, c.task, got, err, c.printed, c.failure)
		}
	}
}
