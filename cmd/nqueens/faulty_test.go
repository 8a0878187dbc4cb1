package main

import (
	"bytes"
	"context"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/testserver"
	"github.com/nqueens/nqueens/search"
)

// cornerQueen counts 500, and has no published value to give a wrong total away.
const cornerQueen = "12 --queens a1 --tasks 8"

func cornerPlan(tasks int64, doubleCheck bool) *search.Plan {
	corner := search.Problem{N: 12, Queens: []board.Cell{must.Get(board.ParseCell("a1", 12))}}
	return must.Get(search.NewPlan(search.Spec{Problem: corner, TasksWanted: tasks, DoubleCheck: doubleCheck}))
}

// machine is a host that writes exports, with true checksums of subtotals that may be wrong.
type machine struct {
	host    string
	shard   model.Shard
	wrongBy func(task int64) int64
	// checksItself has it give each subtotal with a second kernel too.
	checksItself bool
}

func oneTooHighInTaskZero(task int64) int64 { return max(0, 1-task) }

func (m machine) export(t *testing.T, plan *search.Plan) (file string) {
	var text bytes.Buffer
	writer, solver := must.Get(export.NewWriter(&text, plan, m.shard)), must.Get(search.NewSolver(search.Auto))
	for task := range plan.Tasks() {
		if !m.shard.Has(task) {
			continue
		}
		count := must.Get(solver.Solve(t.Context(), plan, task))
		if m.wrongBy != nil {
			count.Add(count, big.NewInt(m.wrongBy(task)))
		}
		witness := export.Witness{Origin: export.Origin{Host: m.host, Kernel: string(solver.Kernel(plan, task))}, CPUSeconds: 60}
		line := export.Subtotal{Task: task, Claim: export.Claim{Count: count, Witness: witness, Checksum: model.Checksum(plan.Fingerprint(), task, count)}}
		if witness.Kernel = string(search.Plain); m.checksItself {
			line.ConfirmedBy = []export.Witness{witness}
		}
		must.Do(writer.Write(line))
	}
	must.Do(writer.Flush())
	return saved(t, text.String())
}

func goodExport(t *testing.T, host string) string {
	return machine{host: host}.export(t, cornerPlan(8, false))
}

func badExport(t *testing.T) string {
	return machine{host: "faulty", wrongBy: oneTooHighInTaskZero}.export(t, cornerPlan(8, false))
}

func saved(t *testing.T, text string) (file string) {
	file = filepath.Join(t.TempDir(), "export.jsonl")
	must.Do(os.WriteFile(file, []byte(text), 0o600))
	return file
}

// says checks a command's exit code, and that each phrase is somewhere in its output.
func (c cli) says(line string, wantCode int, phrases ...string) (stdout string) {
	c.Helper()
	stdout, stderr, code := c.run(line)
	if code != wantCode {
		c.Fatalf("%s: exit %d, want %d:\n%s%s", line, code, wantCode, stdout, stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(stdout+stderr, phrase) {
			c.Errorf("%s does not say %q:\n%s%s", line, phrase, stdout, stderr)
		}
	}
	return stdout
}

// wantNoTotal asks every command that could show one.
func (c cli) wantNoTotal(run string) {
	c.Helper()
	if status := c.status(run); status.Count != "" || status.Projected != nil && status.Projected.Low == status.Projected.High {
		c.Errorf("status gives a figure: %+v", status)
	}
	if stdout, _, code := c.run("audit " + saved(c.T, c.ok("export "+run))); code != exitFailure || stdout != "" {
		c.Errorf("its export is audited to %q, with exit %d", stdout, code)
	}
}

// dashboard starts one, and returns its URL.
func (c cli) dashboard() string {
	address := testserver.Address(c.T)
	c.background(func(ctx context.Context) {
		var log bytes.Buffer
		if code := execute(ctx, c.args("dashboard --listen "+address), &log, &log); code != 0 {
			c.Errorf("dashboard: exit %d: %s", code, &log)
		}
	})
	testserver.Eventually(c.T, "the dashboard is healthy", func() bool {
		_, _, code := c.run("healthcheck " + address)
		return code == 0
	})
	return "http://" + address
}
