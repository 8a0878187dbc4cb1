package search_test

import (
	"context"
	"errors"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

func TestWeightsAddUpAtEverySize(t *testing.T) {
	var problems []search.Problem
	for kind, quick := range map[search.Kind]int{search.Distinct: 28, search.HalfTurn: 41} {
		for n := 1; n <= kind.MaxN() && (n <= quick || !testing.Short()); n++ {
			problems = append(problems, search.Problem{N: n, Kind: kind})
		}
	}
	problems = append(problems,
		search.Problem{N: 14, Queens: []board.Cell{{Row: 0, Col: 3}}},
		search.Problem{N: 15, Queens: []board.Cell{{Row: 7, Col: 7}}}, // it keeps every symmetry, as do the corners
		search.Problem{N: 14, Blocked: []board.Cell{{Row: 0, Col: 0}, {Row: 0, Col: 13}, {Row: 13, Col: 0}, {Row: 13, Col: 13}}},
	)
	for _, problem := range problems {
		if err := must.Get(search.NewPlan(search.Spec{Problem: problem, DoubleCheck: true})).CheckWeights(t.Context()); err != nil {
			t.Errorf("%s: %v", problem, err)
		}
	}
}

func TestAStoppedCheckOfWeightsIsNotAFailedOne(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := must.Get(search.NewPlan(search.Spec{Problem: search.Problem{N: 20}})).CheckWeights(stopped); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
