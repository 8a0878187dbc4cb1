package search

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestBadSpecsNameTheCause(t *testing.T) {
	for want, spec := range map[string]Spec{
		"from 1 to 32, not 0":                         {},
		"from 1 to 32, not 33":                        {Problem: Problem{N: 33}},
		"from 1 to 48, not 49, for kind half-turn":    {Problem: Problem{N: 49, Kind: HalfTurn}},
		"from 1 to 69, not 70, for kind quarter-turn": {Problem: Problem{N: 70, Kind: QuarterTurn}},
		"not 33, for the prefix method":               {Problem: Problem{N: 33, Kind: HalfTurn}, Method: Prefix},
		"not 33, for plan version 1":                  {Problem: Problem{N: 33, Kind: HalfTurn}, Version: 1},
		"not 33, with fixed queens":                   {Problem: Problem{N: 33, Kind: HalfTurn, Queens: cells(0, 1)}},
		`unknown kind "some"`:                         {Problem: Problem{N: 8, Kind: "some"}},
		`unknown method "guess"`:                      {Problem: Problem{N: 8}, Method: "guess"},
		"tasks must be from 1":                        {Problem: Problem{N: 8}, TasksWanted: -1},
		"(0,0) and (3,3) attack each other":           {Problem: Problem{N: 8, Queens: cells(3, 3, 1, 2, 0, 0)}},
		"(8,0) is off the 8x8 board":                  {Problem: Problem{N: 8, Blocked: cells(8, 0)}},
		"(0,-1) is off the 8x8 board":                 {Problem: Problem{N: 8, Queens: cells(0, -1)}},
		"(1,1) is given twice":                        {Problem: Problem{N: 8, Blocked: cells(1, 1, 2, 2, 1, 1)}},
		"both a fixed queen and blocked":              {Problem: Problem{N: 8, Queens: cells(1, 1), Blocked: cells(1, 1)}},
		"distinct cannot have fixed queens":           {Problem: Problem{N: 8, Kind: Distinct, Queens: cells(1, 1)}},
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

func TestAKernelThatCannotRunSaysWhy(t *testing.T) {
	refused, runnable := 0, Kernels()
	if _, err := Devices(); err == nil {
		runnable = append(runnable, CUDA)
	}
	for _, kernel := range append(AllKernels(), "abacus") {
		_, err := NewSolver(kernel)
		if available := slices.Contains(runnable, kernel); available != (err == nil) {
			t.Errorf("%s is available: %t, but gives %v", kernel, available, err)
		}
		if err != nil && strings.Contains(err.Error(), "cannot run the "+string(kernel)+" kernel: ") {
			refused++
		}
	}
	if refused != len(AllKernels())-len(runnable)+1 || refused < 2 {
		t.Errorf("%d kernels were refused with a reason", refused)
	}
}

func TestEveryTaskHasKernelsThatSayWhoTheyAre(t *testing.T) {
	plan := newPlan(t, Spec{Problem: Problem{N: 12, Kind: Distinct}})
	for task := range plan.Tasks() {
		kernels := KernelsFor(plan, task)
		if want := min(2, len(Kernels())); len(kernels) < want {
			t.Errorf("task %d has only %v", task, kernels)
		}
		for _, kernel := range kernels {
			if got := newSolver(t, kernel).Kernel(plan, task); got != kernel {
				t.Errorf("task %d on %s is said to be on %s", task, kernel, got)
			}
		}
		if got := newSolver(t, Plain).Kernel(plan, task); got != kernels[len(kernels)-1] {
			t.Errorf("task %d on the plain kernel is said to be on %s", task, got)
		}
	}
}
