package main

import (
	"strings"
	"testing"

	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/teststore"
)

// lengthenRuns has every run so far begin at the start of the clock.
func (c cli) lengthenRuns() { teststore.Exec(c, c.db, "UPDATE runs SET created_at = 1") }

func (c cli) wantRuns(want int) {
	c.Helper()
	if runs := decodeOutput[[]report.Run](c, "runs --json"); len(runs) != want {
		c.Fatalf("there are %d runs, want %d", len(runs), want)
	}
}

func TestALongCountThatHadFinishedGivesItsStoredTotal(t *testing.T) {
	c := newLaptop(t)
	c.prints("count 10", "724")
	c.lengthenRuns()
	if stdout := c.says("count 10 --threads 1", 0, "Run 1 has already counted", "--again"); stdout != "724\n" {
		t.Errorf("printed %q", stdout)
	}
	c.wantRuns(1)
	for i, other := range []string{"--again", "--method prefix", "--double-check", "--tasks 3"} {
		c.prints("count 10 "+other, "724")
		c.wantRuns(i + 2)
	}
}

func TestAStoredTotalDoesNotAnswerForAnotherPlanVersion(t *testing.T) {
	c := newLaptop(t)
	c.ok("count 12 --kind half-turn --plan-version 1")
	c.lengthenRuns()
	c.says("count 12 --kind half-turn", 0, "Run 1 has already counted")
	c.ok("count 12 --kind half-turn --plan-version 2")
	c.wantRuns(2)
}

func TestAStoredTotalIsMendedBeforeItIsGiven(t *testing.T) {
	for _, damage := range []string{"UPDATE runs SET total = '600'", "UPDATE answers SET subtotal = '1' WHERE task = 3"} {
		c := newLaptop(t)
		c.ok("count 10 --tasks 8")
		c.lengthenRuns()
		teststore.Exec(t, c.db, damage)
		c.prints("count 10 --tasks 8", "724")
		c.wantRuns(1)
	}
}

func TestAStoredTotalInConflictIsWithheld(t *testing.T) {
	c := newLaptop(t)
	c.ok("count " + cornerQueen + " --method prefix")
	c.lengthenRuns()
	c.run("import " + badExport(t))
	if stdout, stderr, code := c.run("count " + cornerQueen + " --method prefix"); code != exitFailure || stdout != "" || !strings.Contains(stderr, "no total") {
		t.Errorf("exit %d, printed %q and %q", code, stdout, stderr)
	}
	c.wantRuns(2)
}

func TestAnUnfinishedCountComesBeforeAStoredTotal(t *testing.T) {
	c := newLaptop(t)
	c.ok("count 10 --tasks 8")
	c.ok("count 10 --tasks 8")
	c.lengthenRuns()
	teststore.Exec(t, c.db, "UPDATE answers SET subtotal = '1' WHERE run_id = 1 AND task = 3")
	teststore.Exec(t, c.db, "UPDATE runs SET state = 'paused', total = NULL WHERE id = 1")
	c.says("count 10 --tasks 8", 0, "Resuming run 1")
}
