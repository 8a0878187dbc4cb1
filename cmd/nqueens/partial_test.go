package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/boards"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// blockedInstance is the path of a CSPLib file of a random board.
func blockedInstance(t *testing.T, n int, openPerRow float64) string {
	text := fmt.Sprintf("letting n = %d\nletting blocks = [", n)
	for _, cell := range boards.Blocked(rand.New(rand.NewPCG(1, 4)), n, openPerRow) {
		text += fmt.Sprintf("[%d,%d],\n", cell.Row+1, cell.Col+1)
	}
	return tempFile(t, "board.param", text+"]")
}

// pipe gives a command line some text as its standard input.
func pipe(t *testing.T, text string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	file := must.Get(os.Open(tempFile(t, "piped", text)))
	defer func(usual *os.File) { os.Stdin = usual; file.Close() }(os.Stdin)
	os.Stdin = file
	return runTool(t, args...)
}

func TestATightBoardIsAnOrdinaryRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	c, instance := newServers(t), " --instance "+blockedInstance(t, 40, 7.4)
	solutions := c.ok("board solutions" + instance)
	want := fmt.Sprint(strings.Count(solutions, "\n"))
	if _, _, code := pipe(t, solutions, "board", "check"); code != 0 {
		t.Errorf("exit %d for %s", code, solutions)
	}
	c.serve("scheduler")
	c.serve("worker --threads 1")
	c.prints("submit --wait --double-check --tasks 12"+instance, want)
	if status := c.status("1"); status.Method != search.Tight || status.Version != 2 || status.Tasks != 12 {
		t.Errorf("%+v", status.Run)
	}
	c.says("verify 1 --sample ALL", 0)
	c.prints("audit --recount 2 "+saved(t, c.ok("export 1")), want)
	c.prints("count 40"+instance, want)
	if estimate := decodeOutput[estimateReport](c, "estimate --json --seconds 60"+instance); !estimate.Exact || estimate.Count != want {
		t.Errorf("%+v", estimate)
	}
}

func TestAutoResumesWhatParityBegan(t *testing.T) {
	c, instance := newLaptop(t), " --tasks 4 --instance "+blockedInstance(t, 17, 7)
	want := strings.TrimSpace(newLaptop(t).ok("count" + instance))
	c.ok("import " + saved(t, firstLines(c.ok("count --method parity --shard 1/1"+instance), 2)))
	c.says("count --method tight"+instance, 0)
	c.says("count"+instance, 0, "Resuming run 1", "keeps its own method, parity")
	c.prints("wait 1", want)
	if run := decodeOutput[report.Status](c, "count --json"+instance); run.Method != search.Tight || run.Count != want {
		t.Errorf("afresh: %+v", run.Run)
	}

	first := c.ok("count --method parity --shard 1/2" + instance)
	c.says("count --shard 1/2"+instance, 0, "already done")
	c.prints("audit "+saved(t, first+c.ok("count --shard 2/2"+instance)), want)
}

func TestAutoResumesWhatTightBegan(t *testing.T) {
	const board = "count 9 --queens a1 --tasks 4"
	c := newLaptop(t)
	c.ok("import " + saved(t, firstLines(c.ok(board+" --method tight --shard 1/1"), 2)))
	c.says(board, 0, "Resuming run 1", "keeps its own method, tight")
	c.prints("wait 1", "28")
}

func TestACountOfYearsSaysSoAtOnce(t *testing.T) {
	c := newLaptop(t)
	count := c.spawn("count 50 --queens a1 --threads 1")
	status := c.awaitStatus("1", "it has a time left", func(s report.Status) bool { return s.SecondsLeft > 0 })
	must.Do(count.Process.Signal(os.Interrupt))
	if err := count.Wait(); status.SecondsLeft < 1e20 || !strings.Contains(count.stderr.String(), "years on 1 thread") {
		t.Errorf("%g s left; %v: %s", status.SecondsLeft, err, &count.stderr)
	}
}

func TestCheckReadsAllThatTheBoardToolsPrint(t *testing.T) {
	for line, boards := range map[string]int{
		"solutions 8": 92, "solutions 8 --kind distinct": 12, "solutions 4 --json": 2, "solutions 5 --format algebraic": 10, "solutions 1 --format algebraic": 1,
		"solutions 10 --format algebraic --json --limit 3": 3, "solutions 6 --format algebraic --limit 1": 1, "solutions 8 --format board --queens d4": 8,
		"solutions 64 --block a1 --format board --limit 2": 2, "solutions 12 --kind quarter-turn --block a1": 8,
		"show 1,3,0,2": 1, "show 1,3,0,2 --attacked": 1, "show 1,3,0,2 --svg": 1, "show 1,3,0,2 --json": 1,
	} {
		printed, _, _ := runTool(t, strings.Fields("board "+line)...)
		if stdout, stderr, code := pipe(t, printed, "board", "check"); code != 0 || strings.Count(stdout, "valid solution") != boards {
			t.Errorf("%s: exit %d, %s%s", line, code, stdout, stderr)
		}
	}
	if stdout, _, code := pipe(t, "1,3,0,2\n0,1,2,3\n", "board", "check", "@-"); code != exitFailure || !strings.Contains(stdout, "\nboard 2: not a solution") {
		t.Errorf("exit %d, %s", code, stdout)
	}
	wantOutput(t, "2,4,1,3\n", "board", "solutions", "4", "--one-based", "--queens", "(1,2)")
	if stdout, stderr, code := runTool(t, "board", "solutions", "6", "--queens", "a1"); stdout != "" || code != 0 || !strings.Contains(stderr, "no solution") {
		t.Errorf("exit %d, %q, %q", code, stdout, stderr)
	}
}

func TestADrawingFixesAndBlocks(t *testing.T) {
	const drawing = "Q....\n..x..\n.....\n.....\n....."
	db := newSQLite(t)
	if stdout, stderr, _ := pipe(t, drawing, "count", "5", "--queens", "@-", "--block", "@-", "--db", db); stdout != "1\n" {
		t.Errorf("%q, %q", stdout, stderr)
	}
	for board, want := range map[string]string{".Q.. .... .... ....": "1\n", ".x.. .... .... ..x.": "1\n"} {
		wantOutput(t, want, "count", "4", "--queens", board, "--block", board, "--db", db)
	}
	wantOutput(t, "14\n", "count", "8", "--queens", toolOutput(t, "board", "show", "(2,3)", "--one-based", "--json"), "--db", db)
	wantOutput(t, "2\n", "count", "5", "--queens", toolOutput(t, "board", "show", "a5", "--size", "5", "--attacked"), "--db", db)
	wantFailure(t, exitUsage, "a blocked square or an empty one", "count", "5", "--queens", drawing, "--db", db)
	wantFailure(t, exitUsage, "a fixed queen or a blocked square", "count", "5", "--block", drawing, "--db", db)
}

func TestSlipsInAProblemAreNamed(t *testing.T) {
	instance := tempFile(t, "a.param", "letting n = 8\nletting init = [[0,0]]")
	for message, args := range map[string][]string{
		"--queens: the value is empty": {"8", "--queens", ""},
		"--block: the value is empty":  {"8", "--block", `"",""`},
		"--instance is empty":          {"8", "--instance", ""},
		"takes --one-based":            {"8", "--queens", "1,5,8,6,3,7,2,4"},
		"the instance has n=8":         {"9", "--instance", instance},
		"b.param: line 2":              {"--instance", tempFile(t, "b.param", "letting n = 8\nletting init = [[0,8]]")},
		"goes after --instance":        {instance},
		"needs --instance":             {"8", "--diagonals", "3"},
		"from 1 to 64":                 {"65", "--block", "a1"},
		"and the parity method":        {"40", "--block", "a1", "--method", "parity"},
		"needs plan version 2":         {"8", "--method", "tight", "--plan-version", "1"},
	} {
		wantFailure(t, exitUsage, message, append([]string{"count", "--db", newSQLite(t)}, args...)...)
	}
}

func TestOtherProgramsDatabaseNamesMakeNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for location, advice := range map[string]string{
		"dbname=a user=b": "keywords", "service=q": "keywords", "sslcert=a dbname=b": "keywords", "localhost:5432/q": "postgres://", "me@[::1]:5432": "postgres://",
		"localhost/q": "postgres://", "sqlite:q.db": "path alone", "FILE:q.db": "path alone",
	} {
		wantFailure(t, exitFailure, advice, "count", "4", "--db", location)
	}
	if made := must.Get(filepath.Glob("*")); len(made) > 0 {
		t.Errorf("made %v", made)
	}
	wantOutput(t, "2\n", "count", "4", "--db", "./service=q")
	wantOutput(t, "2\n", "wait", "1", "--db", "service=q")
}

func TestAPackedExportIsRead(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	must.Get(packer.Write([]byte(laptopExport(t))))
	must.Do(packer.Close())
	c, whole := newLaptop(t), tempFile(t, "q10.jsonl.gz", packed.String())
	c.says("audit "+whole, 0, fmt.Sprintf("%x", sha256.Sum256(packed.Bytes())))
	c.says("import "+tempFile(t, "cut.jsonl.gz", packed.String()[:packed.Len()-4]), exitFailure, "cut.jsonl.gz")
	c.says("audit "+tempFile(t, "plain.gz", "not packed at all"), exitFailure, "cannot be unpacked")
	c.ok("import " + whole)
	c.prints("wait 1", "724")
}
