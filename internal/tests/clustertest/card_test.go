//go:build unix

package clustertest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nqueens/nqueens/internal/tests/cudatest"
	"github.com/nqueens/nqueens/internal/tests/testserver"
)

var cudaBinary = sync.OnceValue(func() string { return build(filepath.Join(filepath.Dir(binary), "nqueens-cuda"), "-tags", "cuda") })

// onCards is a command that finds a stand-in for the driver.
func (c *cluster) onCards(d cudatest.Driver, m cudatest.Machine, line string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), cudaBinary(), strings.Fields(line)...)
	cmd.Env = append(c.command().Env, d.Environment(m)...)
	return cmd
}

func (c *cluster) cardWorker(d cudatest.Driver, flags string) *process {
	p := c.launch("gpu", c.onCards(d, cudatest.Machine{Cards: 2}, "worker --host gpu --heartbeat "+shortHeartbeat+" "+flags))
	p.awaitLog("worker started")
	return p
}

func (r *run) kernelsOf(host string) []string {
	return column[string](r.cluster, "SELECT DISTINCT kernel FROM answers WHERE run_id = $1 AND host = $2", r.ID, host)
}

func TestCardsAndProcessorsConfirmEachOther(t *testing.T) {
	long(t)
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	c.scheduler()
	c.worker("cpu")
	c.cardWorker(driver, "--kernel cuda --threads 2")
	r := c.submit("12", "--tasks", "12", "--redundancy", "1")
	r.finish()
	if status := r.status(); status.TasksConfirmed != status.Tasks || !slices.Equal(r.kernelsOf("gpu"), []string{"cuda"}) {
		t.Errorf("%d of %d tasks are confirmed, and the card's host used %v", status.TasksConfirmed, status.Tasks, r.kernelsOf("gpu"))
	}
}

func TestALoneCardIsCheckedByItsProcessor(t *testing.T) {
	long(t)
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	c.scheduler()
	c.cardWorker(driver, "--kernel cuda --threads 1")
	r := c.submit("11", "--tasks", "4", "--redundancy", "1")
	r.finish()
	if kernels := r.kernelsOf("gpu"); len(kernels) != 2 || !slices.Contains(kernels, "cuda") {
		t.Errorf("the host used %v", kernels)
	}
}

func TestACardCountsARolledRun(t *testing.T) {
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	c.scheduler()
	c.cardWorker(driver, "--kernel cuda --threads 1")
	r := c.submit("12", "--tasks", "8", "--plan-version", "3", "--double-check")
	r.finish()
	if kernels := r.kernelsOf("gpu"); !slices.Equal(kernels, []string{"cuda"}) {
		t.Errorf("the card's host used %v", kernels)
	}
}

func TestAFaultOfACardFailsTheTask(t *testing.T) {
	long(t)
	for fault, said := range map[cudatest.Fault]string{
		cudatest.DriverError:  "card 1 (Stand-in 1): the CUDA driver gave error 719 (unspecified launch failure)",
		cudatest.DamagedTable: "were added to it",
	} {
		t.Run(string(fault), func(t *testing.T) {
			takeTurn(t)
			c, driver := newCluster(t), cudatest.Build(t)
			c.scheduler()
			driver.Break(0, cudatest.DriverError) // it is not asked for
			worker := c.cardWorker(driver, "--devices 1 --threads 1")
			c.submit("10").finish() // so that the fault meets no check of known answers
			driver.BreakOnce(1, fault)
			c.submit("11", "--tasks", "4").finish()
			if log := worker.log(); !strings.Contains(log, "a task failed") || !strings.Contains(log, said) {
				t.Errorf("the worker did not say %q", said)
			}

			// A card that stays broken must not use up the tasks' chances.
			driver.Break(1, fault)
			r := c.submit("12", "--tasks", "4")
			worker.awaitExit()
			if stored := r.stored(); worker.exitCode != 1 || !strings.Contains(worker.log(), "self-check failed") || len(stored) > 0 {
				t.Errorf("the worker exited with %d, having stored %v", worker.exitCode, stored)
			}
			c.worker("cpu")
			r.finish()
		})
	}
}

func TestCardsThatCannotBeUsedAreRefused(t *testing.T) {
	long(t)
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	driver.Break(1, cudatest.WrongCount)
	for _, refusal := range []struct {
		machine     cudatest.Machine
		line, cause string
	}{
		{cudatest.Machine{}, "worker --kernel cuda", "finds no card"},
		{cudatest.Machine{Cards: 2}, "worker --devices 0,2", "there is no card 2"},
		{cudatest.Machine{Cards: 1, Major: 6}, "count 8 --kernel cuda", "compute capability 6.0"},
		{cudatest.Machine{Cards: 1, Megabytes: 900}, "estimate 8 --kernel cuda", "900 MB of its memory is free"},
		{cudatest.Machine{Cards: 2, Major: 6}, "count 8 --devices 0,1", "compute capability 6.0"},
		{cudatest.Machine{Cards: 2}, "worker --kernel cuda", "the self-check failed: card 1 (Stand-in 1) counts"},
	} {
		said, err := c.onCards(driver, refusal.machine, refusal.line).CombinedOutput()
		if err == nil || !strings.Contains(string(said), refusal.cause) || strings.Count(string(said), "\n") != 1 {
			t.Errorf("%+v: %v: %s", refusal, err, said)
		}
	}
}

func TestACardThatCannotBeUsedIsLeftOutUnlessItIsNamed(t *testing.T) {
	long(t)
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	for machine, note := range map[cudatest.Machine]string{
		{Cards: 2, Major: 6}:       "Leaving out card 0 (Stand-in 0): it has compute capability 6.0",
		{Cards: 2, Megabytes: 900}: "Leaving out card 0 (Stand-in 0): 900 MB of its memory is free",
	} {
		said, err := c.onCards(driver, machine, "count 10 --kernel cuda").CombinedOutput()
		if err != nil || !strings.Contains(string(said), note) || !slices.Contains(strings.Fields(string(said)), "724") {
			t.Errorf("%+v: %v: %s", machine, err, said)
		}
	}
}

func TestAWorkerStopsThoughItsCardHangs(t *testing.T) {
	long(t)
	takeTurn(t)
	c, driver := newCluster(t), cudatest.Build(t)
	c.scheduler()
	worker := c.cardWorker(driver, "--devices 0 --threads 1")
	driver.BreakOnce(0, cudatest.Hang)
	r := c.submit("12", "--tasks", "1")
	testserver.Eventually(t, "the card hangs", func() bool { return driver.Struck(0, cudatest.Hang) })
	worker.terminate()
	if held, stored := r.heldBy(worker), r.stored(); len(held)+len(stored) > 0 || strings.Contains(worker.log(), "failed") {
		t.Errorf("it holds %v, and stored %v", held, stored)
	}
}

func TestACardThatHangsEndsItsCommand(t *testing.T) {
	long(t)
	t.Parallel()
	c, driver := newCluster(t), cudatest.Build(t)
	driver.Break(1, cudatest.Hang)
	said, err := c.onCards(driver, cudatest.Machine{Cards: 2}, "count 10 --kernel cuda").CombinedOutput()
	if err == nil || !strings.Contains(string(said), "card 1 (Stand-in 1) has not answered") {
		t.Errorf("%v: %s", err, said)
	}
}
