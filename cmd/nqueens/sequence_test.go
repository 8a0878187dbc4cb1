package main

import (
	"context"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
)

func TestSequencePrintsABFile(t *testing.T) {
	db := newSQLite(t)
	for name, want := range map[string]string{
		"A000170":   "4 2\n5 10\n6 4\n",
		"a032522":   "4 2\n5 2\n6 4\n",
		"A33148":    "4 2\n5 2\n6 0\n",
		"distinct":  "4 1\n5 2\n6 1\n",
		" A383738 ": "4 0\n5 8\n6 4\n",
	} {
		wantOutput(t, want, "sequence", name, "--from", "4", "--to", "6", "--db", db)
	}
	wantOutput(t, "1 1\n2 0\n", "sequence", "A002562", "--to", "2", "--double-check", "--db", db)
	wantOutput(t, "0 1\n1 1\n2 0\n", "sequence", "A000170", "--from", "0", "--to", "2", "--db", db)
	wantOutput(t, "0 1\n1 1\n2 0\n", "sequence", "A033148", "--from", "0", "--to", "2", "--db", db)
	wantOutput(t, "22 4\n23 7\n24 6\n25 6\n26 6\n27 7\n28 4\n", "sequence", "a059963", "--from", "7", "--to", "7", "--db", db)
}

func TestSequenceResumesAndChecksItsTerms(t *testing.T) {
	part := firstLines(laptopExport(t), 4)
	sequence := func(db string) []string {
		return []string{"sequence", "A000170", "--from", "9", "--to", "10", "--method", "prefix", "--host", "desk", "--db", db}
	}
	db := newSQLite(t)
	toolOutput(t, "import", tempFile(t, "part.jsonl", part), "--db", db)
	wantOutput(t, "9 352\n10 724\n", sequence(db)...)
	if got := tasksByHost(t, db); got["laptop"] != 3 || got["desk"] != 9 {
		t.Errorf("tasks by host: %v", got)
	}

	db = newSQLite(t)
	toolOutput(t, "import", tempFile(t, "wrong.jsonl", withWrongTaskZero(part)), "--db", db)
	if stdout, stderr, code := runTool(t, sequence(db)...); stdout != "9 352\n" || code != exitFailure {
		t.Errorf("with a wrong subtotal: exit %d, %q, %q", code, stdout, stderr)
	}
}

func TestAnInterruptedSequenceSaysWhereToGoOn(t *testing.T) {
	c := newLaptop(t)
	var stdout, stderr strings.Builder
	stop := c.background(func(ctx context.Context) {
		execute(ctx, c.args("sequence all --from 16 --to 16 --method prefix --threads 1"), &stdout, &stderr)
	})
	status := c.awaitStatus("1", "some tasks are saved", func(s report.Status) bool { return s.TasksDone > 2 })
	stop()
	if status.TasksRunning > 1 {
		t.Errorf("%d tasks run on one thread", status.TasksRunning)
	}
	if stdout.Len() > 0 || !strings.Contains(stderr.String(), "--from 16") {
		t.Errorf("printed %q and %q", &stdout, &stderr)
	}
}

func TestSequenceRefusesWrongUsage(t *testing.T) {
	for message, args := range map[string][]string{
		"unknown sequence":       {"A000045", "--to", "3"},
		"--from: the board":      {"A002562", "--from", "0", "--to", "3"},
		"--to: the board":        {"A000170", "--to", "33"},
		"--from 5 is past --to ": {"A000170", "--from", "5", "--to", "3"},
	} {
		wantFailure(t, exitUsage, message, append([]string{"sequence", "--db", newSQLite(t)}, args...)...)
	}
}
