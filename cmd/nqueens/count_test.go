package main

import (
	"fmt"
	"math/big"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

// slowCount takes a few seconds, which is long enough to be caught half done.
const slowCount, slowAnswer = "count 16 --method prefix --tasks 300 --threads 1", "14772512"

func TestCountPrintsTheNumberAloneAndCountsAfreshEachTime(t *testing.T) {
	teststore.EachLocation(t, func(t *testing.T, location string) {
		c := cli{T: t, db: location}
		if stdout, stderr, _ := c.run("count 8"); stdout != "92\n" || !strings.Contains(stderr, "agrees with the published value") {
			t.Errorf("printed %q and %q", stdout, stderr)
		}
		c.prints("count 8", "92")
		c.prints("count 10 --method PREFIX --kind distinct --double-check --tasks 50 --threads 3", "92")
		c.prints("count 8 --queens a1 --block b5 --kernel go", "3")
		c.prints("resume 1", "92")
		if runs := decodeOutput[[]report.Run](c, "runs --json"); len(runs) != 4 || runs[1].Count != "92" || runs[1].CPUSeconds <= 0 {
			t.Errorf("runs: %+v", runs)
		}
	})
}

func TestTheJSONHasItsPromisedFields(t *testing.T) {
	c := newLaptop(t)
	c.prints("runs --json", "[]")
	c.prints("workers --json", "[]")
	counted := c.ok("count 9 --method prefix --tasks 1 --json")
	for _, out := range []string{counted, c.ok("status 1 --json"), c.ok("runs --json")} {
		for _, field := range []string{`"run": 1,`, `"n": 9,`, `"method": "prefix"`, `"state": "done"`, `"tasks": 1,`, `"tasks_done": 1,`, `"cpu_seconds": `, `"count": "352"`} {
			if !strings.Contains(out, field) {
				t.Errorf("no %s in %s", field, out)
			}
		}
	}
}

func TestWrongUsageGetsOneLineAndStoresNothing(t *testing.T) {
	c := newLaptop(t)
	lacking := search.NEON
	if slices.Contains(search.Kernels(), lacking) {
		lacking = search.AVX2
	}
	for line, cause := range map[string]string{
		"count 0":                      "from 1 to 32",
		"count 33":                     "from 1 to 32",
		"count 49 --kind half-turn":    "from 1 to 48",
		"count 70 --kind quarter-turn": "from 1 to 69",
		"count 33 --kind half-turn --method prefix": "from 1 to 32",
		"sequence A032522 --to 33 --method prefix":  "from 1 to 32",
		"count x":                             `not "x"`,
		"count":                               "size of the board",
		"count 8 9":                           "size of the board",
		"count 8 --threads 0":                 "--threads",
		"count 8 --tasks -1":                  "task",
		"count 8 --method magic":              "magic",
		"count 8 --kernel " + string(lacking): string(lacking),
		"count 8 --plan-version 99":           "plan version",
		"count 8 --queens a1,b2":              "b2",
		"count 8 --queens a1 --kind distinct": "distinct",
		"count 8 --nonsense":                  "unknown flag",
		"workers nonsense":                    "unknown command",
		"submit 8":                            "needs Postgres",
		"submit 8 --redundancy NaN":           "from 0 to 1",
		"submit 8 --name 12":                  "cannot be a number",
		"worker":                              "needs Postgres",
		"gateway":                             "needs Postgres",
		"gateway --tls-cert cert.pem":         "go together",
		"tokens list":                         "Postgres",
		"tokens create":                       "name",
		"tokens revoke NQ_" + strings.Repeat("A", 10) + "_" + strings.Repeat("A", 26): "not the token itself",
		"worker --outbox here":         "needs --gateway",
		"worker --gateway 127.0.0.1:1": "either --gateway",
		"scheduler --log-format xml":   "text or json",
		"status":                       "ID or name",
	} {
		c.fails(line, exitUsage, cause)
	}
	if _, err := os.Stat(c.db); err == nil {
		t.Error("wrong usage created the database")
	}
	c.fails("status 7", exitFailure, `no run "7"`)
	c.ok("count 4")
	c.fails("pause 1", exitFailure, "already done")
	c.fails("workers distrust nobody", exitFailure, "nobody")
}

func TestHelpNeverShowsAPassword(t *testing.T) {
	t.Setenv("NQUEENS_DB", "postgres://u:s3cret@localhost/db")
	t.Setenv("NQUEENS_REDIS", "redis://u:s3cret@localhost")
	if help := newLaptop(t).ok("worker --help"); strings.Contains(help, "s3cret") || !strings.Contains(help, "NQUEENS_DB") {
		t.Error(help)
	}
}

func TestAnInterruptedOrKilledCountGoesOnFromWhereItWas(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	c := newLaptop(t)
	var saved int64
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		p := c.spawn(slowCount)
		c.awaitStatus("1", "more tasks are saved", func(s report.Status) bool { return s.TasksDone > saved })
		if err := p.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = p.Wait()
		if signal == os.Interrupt && (p.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(p.stderr.String(), "resume 1")) {
			t.Fatalf("after Ctrl-C: %v: %s", p.ProcessState, &p.stderr)
		}
		status := c.status("1")
		if saved = status.TasksDone; status.Count != "" || p.stdout.Len() > 0 {
			t.Fatalf("an unfinished run has a count: %+v", status)
		}
	}
	stdout, stderr, _ := c.run(slowCount + " --tasks 7 --threads 2 --host second")
	if stdout != slowAnswer+"\n" || !strings.Contains(stderr, "Resuming run 1") || !strings.Contains(stderr, "keeps its own plan") {
		t.Fatalf("printed %q and %q", stdout, stderr)
	}
	status := c.status("1")
	for _, host := range status.Hosts {
		if host.Host == "second" && host.Tasks > status.Tasks-saved {
			t.Errorf("%d of %d tasks were saved, yet %d were counted", saved, status.Tasks, host.Tasks)
		}
	}
	c.prints("workers --json", "[]")
}

func TestAnUnfinishedCountGoesOnUnderItsOwnPlanVersion(t *testing.T) {
	const problem = "count 20 --kind half-turn --tasks 8"
	c := newLaptop(t)
	half := c.ok(problem + " --plan-version 1 --shard 1/2")
	if again := c.ok(problem + " --shard 1/2"); again != half {
		t.Errorf("the shard began again under another plan: %s", again)
	}
	c.ok("import " + tempFile(t, "half.jsonl", half))
	if stdout, stderr, _ := c.run(problem); stdout != "144620\n" || !strings.Contains(stderr, "version 1") || c.status("1").Version != 1 {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	if c.prints(problem, "144620"); c.status("2").Version != 2 {
		t.Error("a fresh count has the older plan version")
	}
}

func TestTwoProcessesOnOneFileShareTheWork(t *testing.T) {
	c := newLaptop(t)
	for _, p := range []*child{c.spawn(slowCount + " --host one"), c.spawn(slowCount + " --host two")} {
		if err := p.Wait(); err != nil || p.stdout.String() != slowAnswer+"\n" {
			t.Fatalf("%v: printed %q and %q", err, &p.stdout, &p.stderr)
		}
	}
	status := c.status("1")
	tasks := make([]int64, status.Tasks)
	for i := range tasks {
		tasks[i] = int64(i)
	}
	answers, err := teststore.Open(t, c.db).Answers(t.Context(), 1, tasks...)
	if err != nil || len(answers) != len(tasks) || len(status.Hosts) != 2 {
		t.Errorf("%d answers to %d tasks, from %+v (%v)", len(answers), len(tasks), status.Hosts, err)
	}
}

func TestALongCountSaysSoAndCanBePausedFromOutside(t *testing.T) {
	c := newLaptop(t)
	p := c.spawn("count 26 --threads 1")
	c.awaitStatus("1", "a task is under way", func(s report.Status) bool { return s.TasksRunning > 0 && s.Stalled == "" })
	c.ok("pause 1")
	_ = p.Wait()
	if stderr := p.stderr.String(); p.ProcessState.ExitCode() != exitFailure || !strings.Contains(stderr, "will take roughly") || !strings.Contains(stderr, "was paused") {
		t.Errorf("%v: %s", p.ProcessState, stderr)
	}
}

// countWith makes run 1 a finished count of n=10 by a worker of the test's own.
func (c cli) countWith(config worker.Config) {
	db := teststore.Open(c, c.db)
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, Method: search.Prefix, TasksWanted: 30})
	if err != nil {
		c.Fatal(err)
	}
	run, err := db.CreateRun(c.Context(), plan, model.Settings{Mode: model.Local})
	if err != nil {
		c.Fatal(err)
	}
	w, err := worker.New(c.Context(), config)
	if err != nil {
		c.Fatal(err)
	}
	if _, err := local.Count(c.Context(), db, w, run, nil); err != nil {
		c.Fatal(err)
	}
}

func TestVerifyCatchesAndMendsAWrongSubtotal(t *testing.T) {
	teststore.EachLocation(t, func(t *testing.T, location string) {
		c := cli{T: t, db: location}
		c.countWith(tampered("flaky\x1b[2J", func(task int64, subtotal *big.Int) (*big.Int, error) {
			if task == 4 {
				return inflate(task, subtotal)
			}
			return subtotal, nil
		}))
		c.fails("resume 1 --local --queue", exitUsage, "local")
		c.fails("wait 1", exitFailure, "disagrees with the published value 724")
		c.says("verify 1 --all --host second", exitFailure, "task 4, open", "a third host must decide")
		stdout, stderr, code := c.run("verify 1 --sample 1 --host third")
		if code != exitFailure || !strings.Contains(stdout, "task 4, settled") {
			t.Fatalf("exit %d, printed %q and %q", code, stdout, stderr)
		}
		c.prints("resume 1", "724")
		if status := c.ok("status 1"); !strings.Contains(status, "task 4") || !strings.Contains(status, "flaky") || strings.Contains(status, "\x1b") {
			t.Errorf("status: %q", status)
		}
		c.prints("verify 1 --sample 5", "Recounted 5 subtotals of run 1; all agree.")
		c.prints("wait 1", "724")
	})
}

func TestVerifyUsesAnotherKernel(t *testing.T) {
	c := newLaptop(t)
	for i, kernel := range search.Kernels() {
		c.ok("count 12 --tasks 5 --kernel " + string(kernel))
		result := decodeOutput[verifyReport](c, fmt.Sprintf("verify %d --all --json", i+1))
		if result.Recounted == 0 || result.Count != "14200" || (result.SameKernel == 0) != (len(search.Kernels()) > 1) {
			t.Errorf("after a count with %s: %+v", kernel, result)
		}
	}
}

func TestDistrustReopensALocalRun(t *testing.T) {
	c := newLaptop(t)
	c.countWith(tampered("liar", inflate))
	c.ok("workers distrust liar")
	if status := c.status("1"); status.Count != "" || status.TasksDone != 0 || !strings.Contains(status.Stalled, "resume 1") {
		t.Fatalf("%+v", status)
	}
	c.prints("resume 1", "724")
}
