package search

import (
	"errors"
	"strings"
	"testing"
)

func TestBadSpecsNameTheCause(t *testing.T) {
	for want, spec := range map[string]Spec{
		"from 1 to 32, not 0":               {},
		"from 1 to 32, not 33":              {Problem: Problem{N: 33}},
		`unknown kind "some"`:               {Problem: Problem{N: 8, Kind: "some"}},
		`unknown method "guess"`:            {Problem: Problem{N: 8}, Method: "guess"},
		"tasks must be from 1":              {Problem: Problem{N: 8}, TasksWanted: -1},
		"(0,0) and (3,3) attack each other": {Problem: Problem{N: 8, Queens: cells(3, 3, 1, 2, 0, 0)}},
		"(8,0) is off the 8x8 board":        {Problem: Problem{N: 8, Blocked: cells(8, 0)}},
		"(0,-1) is off the 8x8 board":       {Problem: Problem{N: 8, Queens: cells(0, -1)}},
		"(1,1) is given twice":              {Problem: Problem{N: 8, Blocked: cells(1, 1, 2, 2, 1, 1)}},
		"both a fixed queen and blocked":    {Problem: Problem{N: 8, Queens: cells(1, 1), Blocked: cells(1, 1)}},
		"distinct cannot have fixed queens": {Problem: Problem{N: 8, Kind: Distinct, Queens: cells(1, 1)}},
	} {
		if _, err := NewPlan(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
	if _, err := NewPlan(Spec{Problem: Problem{N: 8}, Version: PlanVersion + 1}); !errors.Is(err, ErrUnknownVersion) {
		t.Errorf("a newer version gave %v", err)
	}
}

func TestNamesAreReadAsTyped(t *testing.T) {
	for _, text := range []string{"half-turn", " Half_Turn ", "HALF TURN", "halfturn"} {
		if kind, err := ParseKind(text); kind != HalfTurn {
			t.Errorf("kind %q = %q, %v", text, kind, err)
		}
	}
	for _, text := range []string{"A002562", "a2562", " 2562\r", "Distinct"} {
		if kind, err := ParseSequence(text); kind != Distinct {
			t.Errorf("sequence %q = %q, %v", text, kind, err)
		}
	}
	for _, text := range []string{"", "A", "A000171"} {
		if kind, err := ParseSequence(text); err == nil {
			t.Errorf("sequence %q = %q", text, kind)
		}
	}
}

func TestNoProcessorRunsBothVectorKernels(t *testing.T) {
	_, avx2 := NewSolver(AVX2)
	_, neon := NewSolver(NEON)
	if err := errors.Join(avx2, neon); err == nil || !strings.Contains(err.Error(), "cannot run the") {
		t.Errorf("got %v", err)
	}
}
