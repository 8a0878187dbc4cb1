package main

import (
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

// tenQueens counts 724 in twelve tasks.
var tenQueens = []string{"count", "10", "--method", "prefix", "--tasks", "12"}

func countTen(args ...string) []string { return slices.Concat(tenQueens, args) }

func newSQLite(t *testing.T) string { return filepath.Join(t.TempDir(), "runs.db") }

// onBothDatabases runs a test on a fresh database of each kind.
func onBothDatabases(t *testing.T, test func(t *testing.T, db string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, testserver.Database(t)) })
}

// toolOutput is the standard output of a command that must succeed.
func toolOutput(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, code := runTool(t, args...)
	if code != 0 {
		t.Fatalf("%v: exit %d: %s", args, code, stderr)
	}
	return stdout
}

func wantOutput(t *testing.T, want string, args ...string) {
	t.Helper()
	if got := toolOutput(t, args...); got != want {
		t.Fatalf("%v printed %q, want %q", args, got, want)
	}
}

func wantFailure(t *testing.T, code int, message string, args ...string) {
	t.Helper()
	if stdout, stderr, got := runTool(t, args...); got != code || !strings.Contains(stderr, message) || strings.Contains(stdout, "724") {
		t.Fatalf("%v: exit %d, %q, %q; want exit %d and %q", args, got, stdout, stderr, code, message)
	}
}

func toolJSON[T any](t *testing.T, args ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(toolOutput(t, append(args, "--json")...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func tasksByHost(t *testing.T, db string) map[string]int64 {
	t.Helper()
	tasks := map[string]int64{}
	for _, host := range toolJSON[report.Status](t, "status", "1", "--db", db).Hosts {
		tasks[host.Host] = host.Tasks
	}
	return tasks
}

func laptopExport(t *testing.T) string {
	db := newSQLite(t)
	wantOutput(t, "724\n", countTen("--db", db, "--host", "laptop")...)
	return toolOutput(t, "export", "1", "--db", db)
}

func firstLines(text string, count int) string {
	return strings.Join(slices.Collect(strings.Lines(text))[:count], "")
}

// withWrongTaskZero is what a faulty machine of a release without checksums would export.
func withWrongTaskZero(text string) string {
	return regexp.MustCompile(`"task":0,"count":"\d+"(.*),"checksum":"\w+"`).ReplaceAllString(text, `"task":0,"count":"1000"$1`)
}

func TestExportSurvivesImportUnchanged(t *testing.T) {
	original := laptopExport(t)
	file := tempFile(t, "whole.jsonl", original)
	onBothDatabases(t, func(t *testing.T, db string) {
		for range 2 {
			wantOutput(t, "1\n", "import", file, file, "--db", db)
		}
		wantOutput(t, "724\n", "resume", "1", "--db", db)
		wantOutput(t, original, "export", "1", "--db", db)
	})
}

func TestImportedPartIsFinishedWithoutRecounting(t *testing.T) {
	part := tempFile(t, "part.jsonl", firstLines(laptopExport(t), 6))
	onBothDatabases(t, func(t *testing.T, db string) {
		wantOutput(t, "1\n", "import", part, "--db", db)
		wantOutput(t, "724\n", "resume", "1", "--local", "--host", "desk", "--db", db)
		if got := tasksByHost(t, db); got["laptop"] != 5 || got["desk"] != 7 {
			t.Errorf("tasks by host: %v", got)
		}
	})
}

func TestRunMovesFromLaptopToShardsToClusterAndBack(t *testing.T) {
	laptop := tempFile(t, "laptop.jsonl", firstLines(laptopExport(t), 5))
	home := newSQLite(t)
	wantOutput(t, "1\n", "import", laptop, "--shard", "2/3", "--db", home)
	shard := tempFile(t, "shard.jsonl", toolOutput(t, countTen("--shard", "2/3", "--host", "batch", "--db", home)...))

	db, redis := testserver.Database(t), testserver.Redis(t).URL
	wantOutput(t, "1\n", "import", laptop, shard, "--db", db)
	ctx, stop := context.WithCancel(t.Context())
	var services sync.WaitGroup
	defer services.Wait()
	defer stop()
	for _, service := range [][]string{{"scheduler"}, {"worker", "--host", "cluster", "--threads", "1"}} {
		services.Go(func() { execute(ctx, append(service, "--db", db, "--redis", redis), io.Discard, io.Discard) })
	}
	testserver.Eventually(t, "the cluster to finish", func() bool { return toolJSON[report.Status](t, "status", "1", "--db", db).Count == "724" })
	if got := tasksByHost(t, db); got["laptop"] != 4 || got["batch"] != 3 || got["cluster"] != 5 {
		t.Errorf("tasks by host: %v", got)
	}

	whole := tempFile(t, "whole.jsonl", toolOutput(t, "export", "1", "--db", db))
	wantOutput(t, "724\n", "audit", whole, laptop, shard, "--recount", "all")
	if status := toolJSON[report.Status](t, "import", whole, "--db", newSQLite(t)); status.Count != "724" {
		t.Errorf("back on the laptop: %+v", status)
	}
}

func TestImportNeverSumsADisagreement(t *testing.T) {
	original := laptopExport(t)
	right, wrong := tempFile(t, "right.jsonl", original), tempFile(t, "wrong.jsonl", withWrongTaskZero(original))
	onBothDatabases(t, func(t *testing.T, db string) {
		wantFailure(t, 1, "disagrees with the published value 724", "import", wrong, "--db", db)
		wantFailure(t, 1, "the counts of task 0 differ", "import", right, "--db", db)
		disputed := tempFile(t, "disputed.jsonl", toolOutput(t, "export", "1", "--db", db))
		wantFailure(t, 1, "conflict: task 0", "audit", disputed)
		wantOutput(t, "724\n", "resume", "1", "--local", "--db", db)
	})
}

func TestImportLoadsNothingFromBadFiles(t *testing.T) {
	original, db := laptopExport(t), newSQLite(t)
	right := tempFile(t, "right.jsonl", original)
	for message, content := range map[string]string{
		"bad.jsonl:13: the line is cut off": original[:len(original)-9],
		"bad.jsonl:1: mixed plans":          toolOutput(t, "count", "6", "--shard", "1/1", "--db", db),
	} {
		wantFailure(t, 1, message, "import", right, tempFile(t, "bad.jsonl", content), "--db", db)
	}
	wantOutput(t, "[]\n", "runs", "--json", "--db", db)
	wantOutput(t, "4\n", "count", "6", "--db", db)
	wantFailure(t, 1, "but the files hold n=10", "import", right, "--run", "1", "--db", db)
}

func TestAuditReports(t *testing.T) {
	original := laptopExport(t)
	right, wrong := tempFile(t, "right.jsonl", original), tempFile(t, "wrong.jsonl", withWrongTaskZero(original))
	got := toolJSON[auditReport](t, "audit", right, right, "--recount", "5")
	if !got.OK || got.Count != "724" || got.Published != "724" || got.N != 10 || got.TasksDone != 12 || got.Repeats != 12 || got.Recounted != 5 {
		t.Errorf("%+v", got)
	}
	stdout, _, code := runTool(t, "audit", wrong, "--recount", "ALL", "--json")
	var failed auditReport
	if err := json.Unmarshal([]byte(stdout), &failed); err != nil || code != 1 || failed.OK || failed.Count != "" ||
		len(failed.Findings) != 1 || failed.Findings[0].File != wrong || failed.Findings[0].Line != 2 || *failed.Findings[0].Task != 0 {
		t.Errorf("exit %d, %v: %s", code, err, stdout)
	}
	wantFailure(t, 1, "absent.jsonl: ", "audit", right, "absent.jsonl")
	wantFailure(t, 2, "--recount takes", "audit", right, "--recount", "-1")
}
