package main

import (
	"context"
	"math/big"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/export"
	"github.com/nqueens/nqueens/internal/local"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/worker"
)

func TestLongCountsThatNothingChecksAreDoubleCheckedByDefault(t *testing.T) {
	t.Parallel()
	c := newServers(t)
	for flags, want := range map[string]bool{
		"30": true, "29": true, "26 --block a1": true, "30 --plan-version 2 --double-check": true,
		"28": false, "14 --block a1": false, "30 --double-check=false": false, "30 --plan-version 1": false, "30 --plan-version 2": false,
	} {
		if got := decodeOutput[report.Status](c, "submit --json "+flags).DoubleCheck; got != want {
			t.Errorf("submit %s: double check %t", flags, got)
		}
	}
}

func TestWorkThatBeganWithNoDoubleCheckGoesOnSo(t *testing.T) {
	t.Parallel()
	c, shard := newLaptop(t), model.Shard{Index: 2, Count: 3}
	single := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 30}}))
	request := local.Request{Plan: must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 30}, DoubleCheck: true})), AnyMethod: true, AnyCheck: true}
	db := teststore.Open(t, c.db)
	begun := must.Get(db.CreateRun(t.Context(), single, model.Settings{Mode: model.Local}))
	if run, found, err := request.Run(t.Context(), db); err != nil || !found || run.ID != begun.ID {
		t.Errorf("run %d, %v", run.ID, err)
	}
	shards := local.Shards(t.TempDir())
	must.Do(must.Get(shards.Open(t.Context(), single.Spec(), model.Shard{Index: 1, Count: 3})).Close())
	if plan := must.Get(shards.Plan(request, shard)); plan.Fingerprint() != single.Fingerprint() {
		t.Errorf("the next shard has %+v", plan.Spec())
	}
	request.AnyCheck = false
	if run, found, err := request.Run(t.Context(), db); err != nil || found || !run.Spec.DoubleCheck {
		t.Errorf("with --double-check: run %d, %v", run.ID, err)
	}
}

func TestDeleteCountsACardsTimeAsTheCoresThatItSaves(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	var text strings.Builder
	writer := must.Get(export.NewWriter(&text, must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 28}})), model.Shard{}))
	must.Do(writer.Write(export.Subtotal{Claim: export.Claim{Count: big.NewInt(8), Witness: export.Witness{Origin: export.Origin{Kernel: "cuda"}, CPUSeconds: 55 * 60}}}))
	must.Do(writer.Flush())
	c.prints("import "+saved(t, text.String()), "1")
	c.says("status 1", 0, "card time", "55 min 0 s")
	c.fails("delete 1", exitFailure, "days of CPU time; add --force")
	c.ok("delete 1 --force")
}

func TestTheContainersOfOneMachineAreOneHost(t *testing.T) {
	t.Parallel()
	c := newLaptop(t)
	boot := must.Get(worker.New(t.Context(), worker.Config{Threads: 1})).Boot
	if boot == "" {
		t.Skip("this system has no boot ID")
	}
	must.Get(teststore.Open(t, c.db).HostOfBoot(t.Context(), boot, "first-container"))
	c.ok("count 8")
	c.ok("count 9 --host chosen")
	if first, second := c.status("1").Hosts[0].Host, c.status("2").Hosts[0].Host; first != "first-container" || second != "chosen" {
		t.Errorf("the hosts are %s and %s", first, second)
	}
}

func TestAnInterruptedImportGoesOnWhenItIsRepeated(t *testing.T) {
	t.Parallel()
	c, file := newServers(t), machine{host: "A", shard: model.Shard{Index: 1, Count: 2}}.export(t, cornerPlan(8, false))
	db := teststore.Open(t, c.db)
	run := must.Get(db.CreateRun(t.Context(), cornerPlan(8, false), model.Settings{Mode: model.Queued}))
	ctx, interrupt := context.WithCancel(t.Context())
	if _, err := (coordinator.Import{Hold: true, Tasks: func(func([]model.Answer) bool) { interrupt() }}).Into(ctx, db, run); err == nil || c.status("1").State != model.Paused {
		t.Fatalf("the import was not interrupted: %v", err)
	}
	if c.prints("import "+file, "1"); c.status("1").State != model.Running {
		t.Error("the run stays paused")
	}
	c.ok("pause 1")
	if c.prints("import "+file, "1"); c.status("1").State != model.Paused {
		t.Error("an import resumed a run that a person had paused")
	}
}
