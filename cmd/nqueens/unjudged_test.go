package main

import (
	"math/big"
	"testing"

	"github.com/nqueens/nqueens/internal/must"
	"github.com/nqueens/nqueens/internal/teststore"
	"github.com/nqueens/nqueens/store"
)

func TestADissentLeftByAKilledVerifyTakesBackTheTotal(t *testing.T) {
	c := newLaptop(t)
	c.prints("count 8", "92")
	st := teststore.Open(t, c.db)
	must.Do(st.Record(t.Context(), must.Get(st.Run(t.Context(), 1)), store.Answer{Round: -2, Subtotal: big.NewInt(800), Host: "other"}))
	if status := c.status("1"); status.Count != "" || len(status.Disputes) != 1 {
		t.Errorf("%+v", status)
	}
	c.prints("resume 1", "92")
}
