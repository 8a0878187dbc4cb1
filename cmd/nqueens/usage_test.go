package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

func TestMistakesAreNamedInPlainWords(t *testing.T) {
	c := newLaptop(t)
	for line, cause := range map[string]string{
		"cout 8":                          `unknown command "cout"; did you mean count?`,
		"cout 8 --threads 2":              "did you mean count?",
		"board solution 8 --limit 1":      "did you mean solutions?",
		"help nonsense":                   `unknown command "nonsense"`,
		"completion nonsense":             `unknown command "nonsense"`,
		"count 8 -threads 2":              "needs two dashes: --threads",
		"count 8 --json=maybe":            "takes no value",
		"worker --heartbeat 5":            "such as 5s",
		"count -3":                        "no negative number such as -3",
		"count 8 --thread 2":              "--thread; see nqueens count --help",
		"count 8 --threads x":             `--threads cannot be "x": write a whole number`,
		"count 8 --tasks 1.5":             "whole number",
		"count 8 --tasks 1,000":           "plain digits",
		"count 8 --tasks NaN":             "whole number",
		"count 8 --tasks 1e30":            "too large",
		"submit 8 --redundancy 5%":        "such as 2 or 0.05",
		"count 8 --queens a1 c2":          "needs quotes",
		"count 8 --queens a1 --queens b2": "a1 and b2 attack",
		"count 8 --block a1 --block A1":   "a1 is repeated",
		"sequence A000170":                "needs --to",
		"board attackers a1":              "needs --king",
		"board solutions 4 --limit -1":    "--limit must be",
		"board check 2,4,1,3":             "--one-based",
		"board show e4 --size x":          "whole number",
	} {
		c.fails(line, exitUsage, cause)
	}
}

func TestAStrayURLIsNotRepeated(t *testing.T) {
	for _, line := range []string{"migrate", "worker", "scheduler", "dashboard", "runs", "status 1", "submit 8", "workers", ""} {
		for _, flag := range []string{" ", " -db=", " -url=", " --url="} {
			_, stderr, code := newLaptop(t).run(line + flag + "postgres://u:s3cret@localhost/db")
			if code != exitUsage || strings.Contains(stderr, "s3cret") {
				t.Errorf("%s%s: exit %d, %s", line, flag, code, stderr)
			}
		}
	}
}

func TestNumbersAreDecimal(t *testing.T) {
	for text, want := range map[string]int64{"010": 10, "08": 8, " 12 ": 12, "1e2": 100} {
		if got := toolJSON[report.Run](t, "count", "5", "--tasks", text, "--json", "--db", newSQLite(t)).TasksWanted; got != want {
			t.Errorf("--tasks %q gave %d", text, got)
		}
	}
}

func TestRepeatedCellFlagsAddUp(t *testing.T) {
	c := newLaptop(t)
	c.prints("count 8 --block a1,a8 --block (0,7) --block h1", "76")
	c.prints("count 8 --queens a1 --queens b5", "1")
}

func TestPathsThatTheShellLeftAlone(t *testing.T) {
	home := filepath.Dir(tempFile(t, "queens.txt", "d4"))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	wantOutput(t, "8\n", "count", "8", "--queens", "@~/queens.txt", "--db=~/runs.db")
	exported := tempFile(t, "run[1].jsonl", toolOutput(t, "export", "1", "--db", filepath.Join(home, "runs.db")))
	wantOutput(t, "8\n", "audit", exported)
	wantOutput(t, "8\n", "audit", filepath.Join(filepath.Dir(exported), "*.jsonl"))
}

func TestLookingCreatesNoDatabase(t *testing.T) {
	c := newLaptop(t)
	c.prints("runs --json", "[]")
	c.prints("workers --json", "[]")
	for _, line := range []string{"status 1", "export 1", "resume 1", "delete 1", "workers distrust a", "workers trust a"} {
		c.fails(line, exitFailure, "test.db does not exist")
	}
	if _, err := os.Stat(c.db); err == nil {
		t.Error("the database was created")
	}
}

func TestAnEmptyDatabaseFlagIsNotTheDefault(t *testing.T) {
	t.Setenv("NQUEENS_DB", newSQLite(t))
	wantOutput(t, "2\n", "count", "4")
	wantFailure(t, exitUsage, "--db is empty", "delete", "1", "--db", "")
	wantOutput(t, "2\n", "wait", "1")
}

func TestRunsAreFoundAndStoppedByName(t *testing.T) {
	c := cli{T: t, db: testserver.Database(t)}
	c.prints("submit 8 --name Alpha", "1")
	if run := decodeOutput[report.Run](c, "pause alpha --json"); run.ID != 1 || run.State != "paused" {
		t.Errorf("paused %+v", run)
	}
	c.prints("submit 8 --name alpha", "2")
	if run := decodeOutput[report.Run](c, "cancel alpha --json"); run.ID != 2 || run.State != "cancelled" {
		t.Errorf("cancelled %+v", run)
	}
	c.fails("status ALPHA", exitFailure, "2 runs are named")
	if _, stderr, _ := c.run("submit 8 --name Alpha"); !strings.Contains(stderr, "Run 1 is also named") {
		t.Errorf("no warning in %q", stderr)
	}
}

func TestJSONAgreesAcrossCommands(t *testing.T) {
	c := newLaptop(t)
	noise := regexp.MustCompile(`\.\d{7}`)
	counted := c.ok("count 10 --tasks 100 --json")
	exported := tempFile(t, "run.jsonl", c.ok("export 1"))
	for _, out := range []string{counted, c.ok("runs --json"), c.ok("audit --json " + exported), c.ok("sequence A000170 --from 10 --to 10 --json")} {
		if noise.MatchString(out) || !strings.Contains(out, `"problem": "n=10"`) || !strings.Contains(out, `"count": "724"`) {
			t.Error(out)
		}
	}
	if !decodeOutput[verifyReport](c, "verify 1 --json").OK {
		t.Error("verify is not ok")
	}
	if run := decodeOutput[report.Run](c, "import --shard 2/3 --json "+exported); run.Shard != "2/3" {
		t.Errorf("shard %q", run.Shard)
	}
	if checked := decodeOutput[checkReport](c, "board check --json --size 1 a1"); strings.Join(checked.Queens, " ") != "a1" {
		t.Errorf("checked %+v", checked)
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		help := toolOutput(t, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		if cmd.Runnable() && !cmd.Hidden && !strings.Contains(help, "Examples:") || strings.Contains(help, "(default 0)") {
			t.Errorf("%s:\n%s", cmd.CommandPath(), help)
		}
	})
	if got := toolOutput(t, "--version"); !strings.HasPrefix(got, "nqueens ") {
		t.Errorf("--version printed %q", got)
	}
}
