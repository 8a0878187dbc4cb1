package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

var eightQueens = search.Spec{Problem: search.Problem{N: 8}, Method: search.Prefix, TasksWanted: 20}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// write exports a shard, or all of a plan, with the given counts.
func write(t testing.TB, plan *search.Plan, shard model.Shard, count func(task int64) *big.Int) string {
	var out strings.Builder
	writer := must(NewWriter(&out, plan, shard))
	for task := max(shard.Index-1, 0); task < plan.Tasks(); task += max(shard.Count, 1) {
		origin := Origin{Host: "node\x1b7", Kernel: "go", Build: "v1.0.0"}
		if err := writer.Write(Subtotal{Task: task, Claim: Claim{Count: count(task), Witness: Witness{origin, 61.234}}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func solved(t testing.TB, spec search.Spec, shard model.Shard) string {
	plan, solver := must(search.NewPlan(spec)), must(search.NewSolver(search.Auto))
	return write(t, plan, shard, func(task int64) *big.Int { return must(solver.Solve(t.Context(), plan, task)) })
}

func (l *Ledger) total() *big.Int { return must(l.Audit(context.Background())).Total }

// read names its files a, b, c and so on.
func read(t testing.TB, contents ...string) *Ledger {
	files := map[string]string{}
	for i, text := range contents {
		files[string(rune('a'+i))] = text
	}
	return must(Read(t.Context(), slices.Sorted(maps.Keys(files)), func(name string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(files[name])), nil
	}))
}

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

func replaceLine(text string, number int, with string) string {
	lines := splitLines(text)
	lines[number-1] = with
	return strings.Join(lines, "")
}

func TestTotalDoesNotDependOnHowFilesWereSaved(t *testing.T) {
	whole := solved(t, eightQueens, model.Shard{})
	shuffled := splitLines(whole)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(shuffled)-1, func(i, j int) { shuffled[i+1], shuffled[j+1] = shuffled[j+1], shuffled[i+1] })
	first, second := solved(t, eightQueens, model.Shard{Index: 1, Count: 2}), solved(t, eightQueens, model.Shard{Index: 2, Count: 2})
	for name, files := range map[string][]string{
		"plain":            {whole},
		"CRLF":             {strings.ReplaceAll(whole, "\n", "\r\n")},
		"blank lines":      {"\n" + strings.ReplaceAll(whole, "\n", "\n \n\n")},
		"no final newline": {strings.TrimSpace(whole)},
		"BOM":              {"\ufeff" + whole},
		"UTF-16":           {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole))},
		"reordered":        {strings.Join(shuffled, "")},
		"unknown fields":   {strings.ReplaceAll(whole, "}\n", `,"note":[1]}`+"\n")},
		"twice":            {whole, whole},
		"shards":           {second, first},
		"joined shards":    {first + second},
		"overlapping":      {first, solved(t, eightQueens, model.Shard{Index: 1, Count: 3}), second},
	} {
		ledger := read(t, files...)
		if total := ledger.total(); total == nil || total.Int64() != 92 {
			t.Errorf("%s: total %v, findings %v", name, total, ledger.Findings.Listed)
		}
	}
}

func TestShardsOfRandomPlansSumToTheCount(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		spec := search.Spec{
			Problem: search.Problem{N: 1 + random.IntN(9), Kind: search.Kinds()[random.IntN(5)]},
			Method:  []search.Method{search.Parity, search.Prefix}[random.IntN(2)], TasksWanted: random.Int64N(30), DoubleCheck: random.IntN(2) == 0,
		}
		var files []string
		for index, of := int64(1), 1+random.Int64N(7); index <= of; index++ {
			files = append(files, solved(t, spec, model.Shard{Index: index, Count: of}))
			if lines, want := len(splitLines(files[index-1]))-1, (model.Shard{Index: index, Count: of}).Below(must(search.NewPlan(spec)).Tasks()); int64(lines) != want {
				t.Fatalf("%+v: shard %d/%d has %d tasks, not %d", spec, index, of, lines, want)
			}
		}
		ledger := read(t, files...)
		if total, want := ledger.total(), must(search.Count(t.Context(), spec.Problem)); total == nil || total.Cmp(want) != 0 {
			t.Errorf("%+v: total %v, want %v; findings %v", spec, total, want, ledger.Findings.Listed)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	whole := solved(t, eightQueens, model.Shard{})
	lines := splitLines(whole)
	edit := func(old, with string) []string { return []string{strings.Replace(whole, old, with, 1)} }
	third := func(line string) []string { return []string{replaceLine(whole, 3, line+"\n")} }
	nine, doubled := eightQueens, eightQueens
	nine.N, doubled.DoubleCheck = 9, true
	for _, test := range []struct {
		files []string
		fault Fault
		want  string
	}{
		{third(""), Gap, "task 1 is missing"},
		{[]string{lines[0] + lines[2] + lines[6]}, Gap, "missing: 0,2-4,6-"},
		{[]string{solved(t, eightQueens, model.Shard{Index: 2, Count: 5})}, Gap, "of 5 shards, these are incomplete: 1,3-5"},
		{[]string{whole, lines[0] + "\n" + `{"task":1,"count":"999"}`}, Conflict, "b:3: conflict: task 1 has count 999, but a:3 has "},
		{[]string{whole + `{"task":1,"count":"40320"}`}, Conflict, `from host "node\x1b7"`},
		{third(`{"task":1,"count":"18446744073709551615"}`), Malformed, "impossible subtotal"},
		{third(`{"task":1,"count":"1","confirmed_by":[{}` + strings.Repeat(",{}", 60000) + `]}`), Malformed, "the limit is 100"},
		{edit(`"divisor":1`, `"divisor":1,"other_totals":["9 2"]`), Malformed, "which is no total"},
		{edit(`"divisor":1`, `"divisor":1,"other_totals":["93"]`), InQuestion, "a:1: the total is in question"},
		{edit(`"divisor":1`, `"divisor":1,"in_question":"why"`), InQuestion, "a:1: the total is in question"},
		{edit(`"divisor":1`, `"divisor":1,"suspects":[{}]`), Malformed, `needs a "host"`},
		{edit(`"divisor":1`, `"divisor":1,"suspects":[{"host":"node\u001b7"}]`), Unconfirmed, "has lost a dispute"},
		{third(`{"task":1,"count":"1","host":"ada","kernel":"gateway"}`), Unconfirmed, `token "ada" needs another host`},
		{[]string{whole, solved(t, nine, model.Shard{})}, MixedPlans, "b:1: mixed plans: this is n=9"},
		{[]string{whole + solved(t, doubled, model.Shard{})}, MixedPlans, "but a:1 is n=8"},
		{[]string{whole[:len(whole)-5]}, CutOff, fmt.Sprintf("a:%d: the line is cut off", len(lines))},
		{[]string{whole, whole[:40]}, CutOff, "b:1: the line is cut off"},
		{[]string{whole, "\n"}, CutOff, "b: the file is empty"},
		{[]string{strings.Join(lines[1:], "")}, Malformed, "a:1: not an export"},
		{[]string{"SQLite format 3\x00"}, Malformed, "a:1: not an export"},
		{[]string{lines[0] + strings.Repeat("7", 1<<20)}, Malformed, "a:2: the line is too long"},
		{edit(`"format_version":1`, `"format_version":2`), Malformed, "version 2: this release reads"},
		{edit(`"plan_version":1`, `"plan_version":99`), Malformed, "unknown plan version 99"},
		{edit(`"plan_version":1,`, ``), Malformed, `no "plan_version"`},
		{edit(`"n":8`, `"n":9`), Malformed, "but it describes n=9"},
		{edit(`"n":8`, `"n":1000000`), Malformed, "n must be"},
		{edit(`"tasks":`, `"tasks":9000000000000`), Malformed, "the header claims 9000000000000"},
		{edit(`"divisor":1`, `"divisor":2`), Malformed, `"divisor"`},
		{edit(`"divisor":1`, `"divisor":1,"shard":"1/9000000000000"`), Malformed, "K must be"},
		{third(`{"count":"1"}`), Malformed, `a:3: a task's line needs "task" and "count"`},
		{third(`{"task":1,"count":1}`), Malformed, `a:3: "count" must be a string`},
		{third(`{"task":1.5,"count":"1"}`), Malformed, `"task" has a value of the wrong type`},
		{third(`{"task":1,"count":"1","count":"2"}`), Malformed, "duplicate"},
		{third(`{"task":-1,"count":"1"}`), Malformed, "task -1 is out of range"},
		{third(`{"task":1,"count":"-1"}`), Malformed, "digits"},
		{third(`{"task":1,"count":"1e3"}`), Malformed, "digits"},
		{third(`{"task":1,"count":"1","part":1}`), Malformed, "belongs to part 0"},
		{third(`{"task":1,"count":"1"}{`), Malformed, "not valid JSON"},
		{third(`{"task":1,"count":"1","host":"\u0000"}`), Malformed, "NUL"},
		{third(`{"task":1,"count":"1","cpu_seconds":1e30}`), Malformed, "CPU seconds"},
		{third(`slurmstepd: error`), Malformed, "not a JSON object"},
		{third(`{"task":1,"count":"1000"}`), BadTotal, "disagrees with the published value 92"},
		{[]string{replaceLine(solved(t, doubled, model.Shard{}), 3, `{"task":1,"count":"1000"}`+"\n")}, BadTotal, "double check failed"},
	} {
		ledger := read(t, test.files...)
		total := ledger.total()
		named := func(f Finding) bool { return f.Fault == test.fault && strings.Contains(f.String(), test.want) }
		if total != nil || !slices.ContainsFunc(ledger.Findings.Listed, named) {
			t.Errorf("want %s %q, got total %v and %v", test.fault, test.want, total, ledger.Findings.Listed)
		}
	}
}

func TestMissingFileIsAFinding(t *testing.T) {
	ledger := must(Read(t.Context(), []string{"gone"}, func(string) (io.ReadCloser, error) { return nil, fs.ErrNotExist }))
	if total := ledger.total(); total != nil || fmt.Sprint(ledger.Findings.Listed) != "[gone: file does not exist]" {
		t.Errorf("total %v, findings %v", total, ledger.Findings.Listed)
	}
}

func TestNoTruncationPassesForAWholeExport(t *testing.T) {
	whole := strings.TrimSpace(solved(t, eightQueens, model.Shard{}))
	for length := range len(whole) {
		if ledger := read(t, whole[:length]); ledger.total() != nil || len(ledger.Findings.Listed) == 0 {
			t.Fatalf("the first %d bytes passed", length)
		}
	}
}

func TestTotalsBeyond64Bits(t *testing.T) {
	plan := must(search.NewPlan(search.Spec{Problem: search.Problem{N: 32, Blocked: []board.Cell{{}}}, Method: search.Prefix, TasksWanted: 2 * pageTasks}))
	want := new(big.Int)
	text := write(t, plan, model.Shard{}, func(task int64) *big.Int {
		count := new(big.Int).Lsh(big.NewInt(task), uint(task%90))
		want.Add(want, count)
		return count
	})
	if ledger := read(t, text, text); fmt.Sprint(ledger.total()) != want.String() || ledger.Repeats != plan.Tasks() {
		t.Errorf("want %v; %d repeats, findings %v", want, ledger.Repeats, ledger.Findings.Listed)
	}
}

func TestMemoryFollowsLinesNotThePlan(t *testing.T) {
	plan := must(search.NewPlan(search.Spec{Problem: search.Problem{N: 32}, Method: search.Prefix, TasksWanted: 1e9}))
	text := write(t, plan, model.Shard{Index: 7, Count: maxShards}, big.NewInt)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	ledger := read(t, text)
	total := ledger.total()
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; total != nil || ledger.Findings.Listed[0].Fault != Gap || used > 100<<20 {
		t.Errorf("total %v, %d bytes allocated, findings %v", total, used, ledger.Findings.Listed)
	}
}

func TestRecountFindsAWrongSubtotal(t *testing.T) {
	spec := eightQueens
	spec.Blocked = []board.Cell{{Row: 0, Col: 0}} // no published value gives the fault away
	wrong := replaceLine(solved(t, spec, model.Shard{}), 5, `{"task":3,"count":"1000"}`+"\n")
	solvers := []*search.Solver{must(search.NewSolver(search.Go)), must(search.NewSolver(search.Auto))}
	for _, sample := range []int64{1, 5, read(t, wrong).Tasks} {
		ledger, recounted := read(t, wrong), int64(0)
		if err := ledger.Recount(t.Context(), ledger.Draw(sample, 1), solvers, func(done int64) { recounted = done }); err != nil || recounted != sample {
			t.Fatalf("recounted %d of %d: %v", recounted, sample, err)
		}
		if found := fmt.Sprint(ledger.Findings.Listed); sample == ledger.Tasks &&
			(ledger.total() != nil || !strings.HasPrefix(found, "[a:5: task 3 has count 1000, but a recount gives")) {
			t.Errorf("findings %s", found)
		}
	}
}

func TestTheDocumentedExportPassesARecount(t *testing.T) {
	_, sample, _ := strings.Cut(string(must(os.ReadFile("../../docs/spec/export-format.md"))), "```json")
	sample, _, _ = strings.Cut(sample, "```")
	ledger := read(t, sample)
	err := ledger.Recount(t.Context(), ledger.Draw(ledger.Tasks, 1), []*search.Solver{must(search.NewSolver(search.Go))}, func(int64) {})
	if total := ledger.total(); err != nil || fmt.Sprint(total) != "4" {
		t.Errorf("total %v, %v, findings %v", total, err, ledger.Findings.Listed)
	}
}

func TestParseShard(t *testing.T) {
	if shard, err := ParseShard(" 08 / 010 "); err != nil || shard != (model.Shard{Index: 8, Count: 10}) {
		t.Errorf("got %v, %v", shard, err)
	}
	for _, text := range []string{"", "3", "/8", "0/8", "9/8", "1/0", "1/2/3", "a/b"} {
		if shard, err := ParseShard(text); err == nil {
			t.Errorf("%q gave %v", text, shard)
		}
	}
}

// BenchmarkAuditMillionLines reports the memory that the ledger keeps, beside the time.
func BenchmarkAuditMillionLines(b *testing.B) {
	plan := must(search.NewPlan(search.Spec{Problem: search.Problem{N: 30, Blocked: []board.Cell{{}}}, Method: search.Prefix, TasksWanted: 1e6}))
	text := []byte(write(b, plan, model.Shard{}, func(task int64) *big.Int { return big.NewInt(1e15 + task) }))
	open := func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	var ledger *Ledger
	before := heap()
	for b.Loop() {
		if ledger = must(Read(b.Context(), []string{"a"}, open)); ledger.total() == nil {
			b.Fatal(ledger.Findings.Listed)
		}
	}
	b.ReportMetric(heap()-before, "MB-kept")
	b.ReportMetric(float64(ledger.Tasks), "lines")
	runtime.KeepAlive(text)
}
