package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
)

// endlessCount is far more work than a test waits for, in tasks of a few milliseconds.
const endlessCount = "count 19 --method prefix --tasks 1000000 --threads 1"

// spawnUnder sets SIGHUP's disposition with env, whatever the test itself inherited.
func (c cli) spawnUnder(disposition, line string) *child {
	self, err := os.Executable()
	if err != nil {
		c.Fatal(err)
	}
	p := &child{Cmd: exec.CommandContext(c.Context(), "env", append([]string{disposition + "=HUP", self}, c.args(line)...)...)}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), actAsMain+"=1"), &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = p.Wait() })
	return p
}

func TestAClosedTerminalStopsACountInGoodOrder(t *testing.T) {
	c := newLaptop(t)
	p := c.spawnUnder("--default-signal", endlessCount)
	c.awaitStatus("1", "a task is saved", func(s report.Status) bool { return s.TasksDone > 0 })
	for range 2 {
		if err := p.Process.Signal(syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
	}
	if _ = p.Wait(); p.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(p.stderr.String(), "resume 1") {
		t.Errorf("%v: %s", p.ProcessState, &p.stderr)
	}
	c.prints("workers --json", "[]")
}

func TestACountUnderNohupOutlastsItsTerminal(t *testing.T) {
	c := newLaptop(t)
	p := c.spawnUnder("--ignore-signal", endlessCount)
	// One that had stopped could save a last few tasks, but not three times over.
	for range 3 {
		before := c.awaitStatus("1", "a task is saved", func(s report.Status) bool { return s.TasksDone > 0 })
		if err := p.Process.Signal(syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
		c.awaitStatus("1", "more tasks are saved", func(s report.Status) bool { return s.TasksDone > before.TasksDone })
	}
}
