package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func shardFiles(t *testing.T, db string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(db+".shards", "*.db"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestShardsRunAtOnceAndSumToTheCount(t *testing.T) {
	// With more shards than tasks, some have none.
	for _, count := range []int{3, 14} {
		db, exports := newSQLite(t), make([]string, count)
		var shards sync.WaitGroup
		for i := range exports {
			shards.Go(func() {
				exports[i], _, _ = runTool(t, countTen("--shard", fmt.Sprintf("%d/%d", i+1, count), "--threads", "1", "--db", db)...)
			})
		}
		shards.Wait()
		audit := []string{"audit"}
		for _, text := range exports {
			audit = append(audit, tempFile(t, "shard.jsonl", text))
		}
		if got := toolJSON[auditReport](t, audit...); got.Count != "724" || got.Repeats != 0 || len(shardFiles(t, db)) != count {
			t.Errorf("%d shards in %d files: %+v", count, len(shardFiles(t, db)), got)
		}
	}
}

func TestFinishedShardIsPrintedAgainWithoutRecounting(t *testing.T) {
	db := newSQLite(t)
	first := toolOutput(t, countTen("--shard", "2/3", "--host", "first", "--db", db)...)
	wantOutput(t, first, countTen("--shard", "2/3", "--host", "second", "--plan-version", "1", "--db", db)...)
	if other := toolOutput(t, countTen("--shard", "2/3", "--tasks", "5", "--db", db)...); !strings.Contains(other, `"tasks_wanted":5,`) {
		t.Errorf("another plan was answered from the first one's file: %s", other)
	}
}

func TestInterruptedShardKeepsItsSubtotals(t *testing.T) {
	db := newSQLite(t)
	// Far more work than the test waits for, in tasks of a few milliseconds.
	args := []string{"count", "19", "--method", "prefix", "--tasks", "1000000", "--shard", "2/3", "--threads", "1", "--db", db}
	var saved int64
	for _, host := range []string{"first", "second"} {
		ctx, interrupt := context.WithCancel(t.Context())
		var stdout strings.Builder
		exit := make(chan int, 1)
		go func() { exit <- execute(ctx, append(args, "--host", host), &stdout, io.Discard) }()
		testserver.Eventually(t, "a subtotal from "+host, func() bool {
			// The journal shows that the shard has opened its file, and so chosen the file's mode.
			journals, _ := filepath.Glob(filepath.Join(db+".shards", "*-journal"))
			if len(journals) == 0 && saved == 0 {
				return false
			}
			status, _, _ := runTool(t, "status", "1", "--db", shardFiles(t, db)[0])
			return strings.Contains(status, host+":")
		})
		interrupt()
		if code := <-exit; code != exitInterrupted {
			t.Fatalf("exit %d with output %q", code, stdout.String())
		}
		if runs := toolJSON[[]report.Run](t, "runs", "--db", shardFiles(t, db)[0]); len(runs) != 1 || runs[0].TasksDone <= saved {
			t.Fatalf("after %d tasks: %+v", saved, runs)
		} else {
			saved = runs[0].TasksDone
		}
		elsewhere := newLaptop(t)
		elsewhere.ok("import " + tempFile(t, "part.jsonl", stdout.String()))
		if got := elsewhere.status("1"); got.TasksDone != saved || got.Count != "" {
			t.Errorf("%d tasks were saved, and the export has %d", saved, got.TasksDone)
		}
	}
}

func TestShardFileNeverEntersWALMode(t *testing.T) {
	db := newSQLite(t)
	want := toolOutput(t, countTen("--shard", "1/2", "--db", db)...)
	file := shardFiles(t, db)[0]
	wantOutput(t, want, "export", "1", "--db", file)
	// Byte 18 of a SQLite file is 1 for a rollback journal and 2 for WAL.
	if content, err := os.ReadFile(file); err != nil || content[18] != 1 {
		t.Errorf("not a rollback journal: %v", err)
	}
}

func TestShardRefusesWrongUsage(t *testing.T) {
	for message, args := range map[string][]string{
		"I must be from 1 to 4": {"--shard", "0/4"},
		`such as 3/8, not ""`:   {"--shard", ""},
		"leave out --json":      {"--shard", "1/4", "--json"},
		"delete its file":       {"--shard", "1/4", "--again"},
		"unknown plan version":  {"--shard", "1/4", "--plan-version", "99"},
		"cannot be Postgres":    {"--shard", "1/4", "--db", "postgres://" + testserver.Address(t) + "/queens"},
	} {
		wantFailure(t, exitUsage, message, append(countTen("--db", newSQLite(t)), args...)...)
	}
}
