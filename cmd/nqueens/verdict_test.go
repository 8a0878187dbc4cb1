package main

import (
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
)

// blockedEleven counts 2460.
const blockedEleven = "11 --block b2 --tasks 200"

func elevenPlan() *search.Plan {
	problem := search.Problem{N: 11, Blocked: []board.Cell{must.Get(board.ParseCell("b2", 11))}}
	return must.Get(search.NewPlan(search.Spec{Problem: problem, TasksWanted: 200}))
}

func wrongEleven(t *testing.T, checksItself bool) string {
	return machine{host: "bad", wrongBy: func(task int64) int64 { return 8 * oneTooHighInTaskZero(task) }, checksItself: checksItself}.export(t, elevenPlan())
}

func (c cli) exported(run string) string { return saved(c.T, c.ok("export "+run)) }

// wantRightOrNone goes on with run 1, which must not give the wrong count.
func (c cli) wantRightOrNone(host string) {
	c.Helper()
	c.wantNoTotal("1")
	if stdout, stderr, code := c.run("resume 1 --host " + host); (code == 0) != (stdout == "2460\n") || code != 0 && stdout != "" {
		c.Errorf("resume: exit %d: %s%s", code, stdout, stderr)
	}
}

func TestDoubtAboutLinesThatAreThereAlreadyIsKept(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	c.says("import "+wrongEleven(t, false), 0, "The count is 2468")
	plain := c.exported("1")
	c.says("count 11 --block b2 --method prefix", exitFailure, "conflict")
	questioned := c.exported("1")
	c.says("set 1 --redundancy 0.02", 0)
	reopened, due := c.exported("1"), saved(t, strings.Replace(string(must.Get(os.ReadFile(plain))), `"task":0,`, `"task":0,"recount_due":true,`, 1))
	for _, imports := range [][]string{{plain, questioned}, {questioned, plain}, {plain + " " + questioned}, {reopened}, {plain, reopened}, {plain, due}} {
		for _, host := range []string{"bad", "good"} {
			other := newLaptop(t)
			for _, files := range imports {
				other.run("import " + files)
			}
			other.wantRightOrNone(host)
		}
	}
}

func TestARightTotalThatWasInQuestionComesBackWhenItIsConfirmed(t *testing.T) {
	t.Parallel()
	c, other := newLaptop(t), newLaptop(t)
	c.says("import "+wrongEleven(t, false), 0)
	c.says("count 11 --block b2 --method prefix", exitFailure, "conflict")
	file := c.exported("2")
	c.says("audit "+file, exitFailure, "in question", "2468")
	c.prints("audit --recount all "+file, "2460")
	other.says("import "+file, 0, "another total (2468)")
	other.prints("resume 1", "2460")
	other.prints("audit "+other.exported("1"), "2460")
}

func TestAnAuditSeesAnOpenDisputeInAnotherFile(t *testing.T) {
	t.Parallel()
	c, wrong := newLaptop(t), wrongEleven(t, false)
	c.says("import "+wrong, 0)
	c.says("import "+machine{host: "good", shard: model.Shard{Index: 1, Count: 1000}}.export(t, elevenPlan()), exitFailure, "conflict")
	if stdout := c.says("audit "+wrong+" "+c.exported("1"), exitFailure, "conflict: task 0"); stdout != "" {
		t.Errorf("it printed %q", stdout)
	}
}

func TestAnExportRemembersThatAHostNeedsAnother(t *testing.T) {
	t.Parallel()
	c, other := newLaptop(t), newLaptop(t)
	c.says("import "+wrongEleven(t, true), 0, "The count is 2468")
	c.says("import "+machine{host: "bad", wrongBy: oneTooHighInTaskZero, checksItself: true}.export(t, cornerPlan(8, false)), 0)
	c.says("import "+goodExport(t, "A")+" "+goodExport(t, "B"), 0, "The count is 500")
	other.says("import "+c.exported("1"), 0, `host "bad" is suspect, as an export has said`)
	other.wantRightOrNone("bad")
}

func TestEveryDisputeIsExported(t *testing.T) {
	t.Parallel()
	c, other := newLaptop(t), newLaptop(t)
	c.says("import "+machine{host: "bad", wrongBy: func(int64) int64 { return 8 }}.export(t, elevenPlan())+" "+machine{host: "good"}.export(t, elevenPlan()), exitFailure, "conflict")
	other.says("import "+c.exported("1"), exitFailure, fmt.Sprintf("Imported %d new subtotals", 2*elevenPlan().Tasks()))
	other.prints("resume 1 --host third", "2460")
}

func TestADistrustIsGivenAsTheReasonUntilTheRunIsDoneAgain(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	c.prints("count "+blockedEleven+" --host A", "2460")
	c.says("workers distrust A", 0)
	for _, line := range []string{"status 1", "runs"} {
		c.says(line, 0, `host "A" was distrusted`, "--restore")
	}
	c.prints("resume 1 --host B", "2460")
	if status := c.status("1"); status.InQuestion != "" {
		t.Error(status.InQuestion)
	}
}

func madeUp(t *testing.T, n int, total string) string {
	plan := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: n}, TasksWanted: 1}))
	var text strings.Builder
	writer := must.Get(export.NewWriter(&text, plan, model.Shard{}))
	for task := range plan.Tasks() {
		count := new(big.Int)
		if task == 0 {
			count.SetString(total, 10)
		}
		must.Do(writer.Write(export.Subtotal{Task: task, Claim: export.Claim{Count: count}}))
	}
	must.Do(writer.Flush())
	return saved(t, text.String())
}

func TestMadeUpTotalsFailTheFreeChecks(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	published := func(kind search.Kind) *big.Int {
		count, _ := search.Published(search.Problem{N: 30, Kind: kind})
		return count
	}
	fitting := func(near string) *big.Int {
		total, _ := new(big.Int).SetString(near, 10)
		return total.Sub(total, new(big.Int).Mod(published(search.HalfTurn), big.NewInt(8)))
	}
	plausible := fitting("340000000000000000000")
	c.says("audit "+madeUp(t, 28, "7"), exitFailure, "the total 7 disagrees with the published value 2564269152506723832")
	c.says("audit "+madeUp(t, 30, fitting("8000").String()), exitFailure, "not within a factor of 2")
	c.says("audit "+madeUp(t, 30, plausible.String()), 0, "symmetry, passed", "weights, passed", "estimate, passed")
	misfit := madeUp(t, 30, plausible.Add(plausible, big.NewInt(4)).String())
	c.says("audit "+misfit, exitFailure, "must be a multiple of 8")
	c.says("import "+misfit, exitFailure, "do not add up")
}

func TestACountOf29IsComparedWithTheOneThatWasReported(t *testing.T) {
	t.Parallel()
	const reported, other = "28898919943828158328", "28898919943828158336"
	c := newLaptop(t)
	c.says("audit "+madeUp(t, 29, reported), 0, "agrees with the value reported by one program")
	c.says("audit "+madeUp(t, 29, other), exitFailure, reported, other)
	c.says("import "+madeUp(t, 29, other), exitFailure, reported, other)
	if stdout := c.says("wait 1", exitFailure, reported, other); stdout != "" {
		t.Errorf("wait printed %q", stdout)
	}
}

func TestAuditRecountsNamedTasks(t *testing.T) {
	t.Parallel()
	c, wrong := newLaptop(t), wrongEleven(t, false)
	c.says("audit --task 5,7 --task 5 "+wrong, 0, "Recounted 2 tasks", "named: 5 7")
	c.says("audit --task 0 "+wrong, exitFailure, "but a recount gives")
	c.fails("audit --task 9999 "+wrong, exitUsage, "no such task")
}

func TestAuditGivesCardTimeApart(t *testing.T) {
	t.Parallel()
	text := string(must.Get(os.ReadFile(goodExport(t, "A"))))
	for _, confirming := range []string{
		`{"host":"ada","kernel":"gateway","build":"v1 (cuda)","card":"NVIDIA H100","cpu_seconds":3}`,
		`{"host":"bob","kernel":"gateway","build":"v1 (cuda on rig)","cpu_seconds":5}`,
	} {
		text = strings.Replace(text, `"confirmed_by":[]`, `"confirmed_by":[`+confirming+`]`, 1)
	}
	c, file := newLaptop(t), saved(t, text)
	c.says("audit "+file, 0, "NVIDIA H100: 3.0 s in 1 count", "unknown: 5.0 s in 1 count", "Card time by host")
	if _, stderr, _ := c.run("audit " + file); strings.Contains(stderr, "gateway: ") {
		t.Errorf("a card's time is given as CPU time:\n%s", stderr)
	}
}

func TestAnImportedConflictReachesTheOtherRun(t *testing.T) {
	t.Parallel()
	c, wrong := newLaptop(t), wrongEleven(t, false)
	c.says("import "+wrong, 0)
	c.says("count 11 --block b2 --method prefix", exitFailure, "conflict")
	questioned := c.exported("2")
	c.says("set 2 --redundancy 0.02", 0)
	for _, right := range []string{questioned, c.exported("2")} {
		other := newLaptop(t)
		other.says("import "+wrong, 0)
		other.says("import "+right, 0, "conflict")
		other.wantRightOrNone("bad")
	}
}

func TestSuspicionDoesNotDependOnTheOrderOfImports(t *testing.T) {
	t.Parallel()
	text := string(must.Get(os.ReadFile(goodExport(t, "A"))))
	saying := func(suspect string) string {
		return saved(t, strings.Replace(text, `"divisor":1`, `"divisor":1,"suspects":[`+suspect+`]`, 1))
	}
	here, everywhere := saying(`{"host":"bad","only_in_this_run":true}`), saying(`{"host":"bad"}`)
	for _, files := range [][]string{{here, everywhere}, {everywhere, here}} {
		c := newLaptop(t)
		c.says("import "+wrongEleven(t, false), 0)
		for _, file := range files {
			c.says("import "+file, 0)
		}
		c.wantNoTotal("1")
	}
}

func TestDistrustingABystanderDoesNotEndAConflict(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	c.says("import "+badExport(t), 0)
	c.says("import "+machine{host: "helper", shard: model.Shard{Index: 1, Count: 20}}.export(t, cornerPlan(20, false)), 0)
	c.says("resume 2 --host A", exitFailure, "conflict")
	c.says("workers distrust helper", 0)
	c.wantNoTotal("1")
}

func TestLinesThatNameNoHostAndATokenHaveOneVerdict(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	c.says("import --redundancy 1 "+machine{}.export(t, cornerPlan(8, false)), 0)
	db := teststore.Open(t, c.db)
	run := must.Get(db.Run(t.Context(), model.RunKey{ID: 1}))
	for answers, err := range db.Tasks(t.Context(), run.ID) {
		must.Do(err)
		token := model.Answer{Task: answers[0].Task, Origin: model.FromJob, Round: 1, Subtotal: answers[0].Subtotal, Host: "ada", Kernel: model.GatewayKernel}
		must.Do(db.Record(t.Context(), run, token))
	}
	must.Get(coordinator.Settle(t.Context(), db, run.RunKey))
	c.wantNoTotal("1")
	c.prints("resume 1", "500")
}
