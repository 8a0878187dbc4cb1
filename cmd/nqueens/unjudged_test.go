package main

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/internal/tests/teststore"
)

// withUnjudgedDissent has a finished run 1, as a killed verify would leave it.
func withUnjudgedDissent(t *testing.T) cli {
	c := newLaptop(t)
	c.prints("count 8", "92")
	db := teststore.Open(t, c.db)
	must.Do(db.Record(t.Context(), must.Get(db.Run(t.Context(), model.RunKey{ID: 1})), model.Answer{Round: -2, Subtotal: big.NewInt(800), Host: "other"}))
	return c
}

func TestADissentLeftByAKilledVerifyTakesBackTheTotal(t *testing.T) {
	c := withUnjudgedDissent(t)
	if status := c.status("1"); status.Count != "" || len(status.Disputes) != 1 {
		t.Errorf("%+v", status)
	}
	c.prints("resume 1", "92")
}

func TestRunsListsNoTotalThatIsInQuestion(t *testing.T) {
	var runs []report.Run
	must.Do(json.Unmarshal([]byte(withUnjudgedDissent(t).ok("runs --json")), &runs))
	if len(runs) != 1 || runs[0].Count != "" || runs[0].State == model.Done {
		t.Errorf("%+v", runs)
	}
}
