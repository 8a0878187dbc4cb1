package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
)

func TestADamagedRowIsNamedAndCountedAgain(t *testing.T) {
	for name, damage := range map[string]string{"a digit": "subtotal || '1'", "no number": "'4x'", "the task's neighbour": "'77'"} {
		t.Run(name, func(t *testing.T) {
			teststore.EachLocation(t, func(t *testing.T, location string) {
				c := cli{T: t, db: location}
				c.prints("count "+cornerQueen, "500")
				teststore.Exec(t, location, "UPDATE answers SET subtotal = "+damage+" WHERE task = 3")
				c.says("audit "+saved(t, c.says("export 1", 0, "task 3", "damaged")), exitFailure, "task 3")
				c.prints("resume 1", "500")
				if damaged := c.status("1").Damaged; len(damaged) != 1 || damaged[0].Task != 3 {
					t.Errorf("%+v", damaged)
				}
			})
		})
	}
}

func TestADamagedTotalIsSummedAgain(t *testing.T) {
	c := newLaptop(t)
	c.prints("count "+cornerQueen, "500")
	teststore.Exec(t, c.db, "UPDATE runs SET total = '600'")
	if shown := c.status("1").Count; shown != "" {
		t.Errorf("status shows the damaged total %s", shown)
	}
	c.prints("resume 1", "500")
}

func TestADamagedLineIsNamedAndLeftOut(t *testing.T) {
	c := newLaptop(t)
	good := string(must.Get(os.ReadFile(goodExport(t, "A"))))
	damaged := strings.Replace(good, `"task":3,"count":"`, `"task":3,"count":"1`, 1)
	file := saved(t, damaged)
	if stdout := c.says("audit "+file, exitFailure, "export.jsonl:5", "checksum"); stdout != "" {
		t.Errorf("audit printed %q", stdout)
	}
	c.says("import "+file, exitFailure, "export.jsonl:5", "Imported 7 new subtotals")
	c.prints("resume 1", "500")

	c.prints("audit "+saved(t, regexp.MustCompile(`,"checksum":"\w+"`).ReplaceAllString(good, "")), "500")
}

func TestEvidenceSurvivesExportAndImport(t *testing.T) {
	c := newLaptop(t)
	c.says("import "+badExport(t), 0)
	c.says("verify 1 --all --host B", exitFailure, "about")
	c.says("import "+goodExport(t, "C"), 0)
	text := c.ok("export 1")
	for _, line := range strings.Split(strings.TrimSpace(text), "\n")[1:] {
		var task struct {
			Task        int64
			Host        string
			ConfirmedBy []export.Origin `json:"confirmed_by"`
			Outvoted    []export.Origin
		}
		must.Do(json.Unmarshal([]byte(line), &task))
		confirmedBy := func(host string) bool {
			return slices.ContainsFunc(task.ConfirmedBy, func(o export.Origin) bool { return o.Host == host && o.Kernel != "" })
		}
		if !confirmedBy("C") || !confirmedBy("B") || int64(len(task.Outvoted)) != oneTooHighInTaskZero(task.Task) {
			t.Error(line)
		}
	}

	teststore.EachLocation(t, func(t *testing.T, location string) {
		other := cli{T: t, db: location}
		other.prints("import "+saved(t, text), "1")
		if status := other.status("1"); status.Count != "500" || status.TasksConfirmed != 8 || len(status.Disputes) != 1 {
			t.Errorf("%+v", status)
		}
		if again := other.ok("export 1"); again != text {
			t.Errorf("the export was\n%s\nand is now\n%s", text, again)
		}
	})
}

func TestAuditDrawsFromItsSeedAndWritesAReport(t *testing.T) {
	c, file := newLaptop(t), machine{host: "A"}.export(t, cornerPlan(50, true))
	draw := func(seed int64) auditReport {
		return decodeOutput[auditReport](c, fmt.Sprintf("audit --json --recount 5 --seed %d %s", seed, file))
	}
	first := draw(7)
	if len(first.RecountedTasks) != 5 || !slices.Equal(first.RecountedTasks, draw(7).RecountedTasks) || slices.Equal(first.RecountedTasks, draw(8).RecountedTasks) {
		t.Errorf("seed 7 drew %v, and seed 8 %v", first.RecountedTasks, draw(8).RecountedTasks)
	}
	unseeded := decodeOutput[auditReport](c, "audit --json --recount 5 "+file)
	if again := draw(unseeded.Seed); !slices.Equal(again.RecountedTasks, unseeded.RecountedTasks) {
		t.Errorf("seed %d drew %v and then %v", unseeded.Seed, unseeded.RecountedTasks, again.RecountedTasks)
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(must.Get(os.ReadFile(file))))
	if len(first.Files) != 1 || first.Files[0].SHA256 != sum || !slices.Equal(first.PassTotals, []string{"500", "500"}) {
		t.Errorf("%+v", first)
	}

	appendix := filepath.Join(t.TempDir(), "appendix.txt")
	c.prints("audit --recount 5 --seed 7 --report "+appendix+" "+file, "500")
	text := string(must.Get(os.ReadFile(appendix)))
	for _, phrase := range []string{sum, first.Fingerprint, "Second pass", "seed 7", "95 times in 100", "CPU time by kernel", "CPU time by host"} {
		if !strings.Contains(text, phrase) {
			t.Errorf("the report lacks %q:\n%s", phrase, text)
		}
	}
	c.fails("audit --report "+file+" "+file, exitUsage, "overwrite")
}

func TestAFailedDoubleCheckRecountsOnlyUntilThePassesAgree(t *testing.T) {
	c, plan := newLaptop(t), cornerPlan(200, true)
	faulty := machine{host: "faulty", wrongBy: func(task int64) int64 { return 8 * oneTooHighInTaskZero(task) }}
	faulty.shard.Index, faulty.shard.Count = 1, plan.Tasks()/3
	c.says("import "+faulty.export(t, plan), 0)
	sound := slices.DeleteFunc(strings.SplitAfter(string(must.Get(os.ReadFile(machine{host: "A"}.export(t, plan)))), "\n"), func(line string) bool {
		var task struct{ Task *int64 }
		return json.Unmarshal([]byte(line), &task) == nil && task.Task != nil && faulty.shard.Has(*task.Task)
	})
	c.says("import "+saved(t, strings.Join(sound, "")), exitFailure, "do not add up")
	c.wantNoTotal("1")
	c.says("status 1", 0, "counted again until they do", "of CPU time")
	c.says("resume 1 --host B", exitFailure, "a third host must decide")
	c.prints("resume 1 --host C", "500")
	if status := c.status("1"); status.TasksConfirmed > status.Tasks/4 {
		t.Errorf("%d of %d tasks were counted again", status.TasksConfirmed, status.Tasks)
	}
}
