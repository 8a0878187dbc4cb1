package search

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"testing"
)

func TestShuffleIsAPermutation(t *testing.T) {
	for _, size := range []int64{1, 2, 3, 4, 5, 16, 17, 1000, 4097} {
		order, seen := newShuffle(size), make([]bool, size)
		for index := range size {
			seen[order.at(index)] = true
		}
		if missing := slices.Index(seen, false); missing >= 0 {
			t.Errorf("size %d leaves out %d", size, missing)
		}
	}
}

func TestDefaultPlansStayUnderTheCap(t *testing.T) {
	for n := 1; n <= MaxN; n++ {
		for _, method := range []Method{Parity, Prefix} {
			plan := newPlan(t, Spec{Problem: Problem{N: n, Kind: Distinct}, Method: method, DoubleCheck: true})
			if plan.Tasks() < 1 || plan.Tasks() > maxDefaultTasks || plan.RoughCPUSeconds() <= 0 {
				t.Errorf("n=%d by %s: %d tasks, %g s", n, method, plan.Tasks(), plan.RoughCPUSeconds())
			}
		}
	}
}

func TestEveryTurnedBoardHasADefaultPlan(t *testing.T) {
	for _, kind := range []Kind{HalfTurn, QuarterTurn} {
		for n := MaxN; n <= kind.MaxN(); n++ {
			if plan := newPlan(t, Spec{Problem: Problem{N: n, Kind: kind}, DoubleCheck: true}); plan.Tasks() < 2 || plan.Tasks() > maxDefaultTasks {
				t.Errorf("%s has %d tasks", plan.spec.Problem, plan.Tasks())
			}
		}
	}
}

func TestAPlanWithTheSameTasksKeepsItsVersionAndFingerprint(t *testing.T) {
	for _, c := range []struct {
		Spec
		version int
	}{
		{Spec{Problem: Problem{N: 20}}, 1},
		{Spec{Problem: Problem{N: 20, Kind: Distinct}, Method: Prefix}, 1},
		{Spec{Problem: Problem{N: 20, Kind: HalfTurn, Blocked: cells(0, 0)}}, 1},
		{Spec{Problem: Problem{N: 3, Kind: Distinct}}, 1},
		{Spec{Problem: Problem{N: 20, Kind: Distinct}}, 2},
		{Spec{Problem: Problem{N: 20, Kind: NonSquareRoot}}, 2},
	} {
		newest := newPlan(t, c.Spec)
		c.Version = 1
		if same := newest.Fingerprint() == newPlan(t, c.Spec).Fingerprint(); newest.spec.Version != c.version || same != (c.version == 1) {
			t.Errorf("%s by %s has version %d; the same fingerprint as version 1: %t", c.Problem, c.Method, newest.spec.Version, same)
		}
	}
}

func TestPlansHaveAboutTheTasksWanted(t *testing.T) {
	for _, method := range []Method{Parity, Prefix} {
		for _, wanted := range []int64{1, 10, 12_345, 1_000_000} {
			if got := newPlan(t, Spec{Problem: Problem{N: 20}, Method: method, TasksWanted: wanted}).Tasks(); got != wanted {
				t.Errorf("%s: %d tasks, want %d", method, got, wanted)
			}
		}
	}
}

func TestFingerprintsTellPlansApart(t *testing.T) {
	seen := map[string]Spec{}
	for _, spec := range []Spec{
		{Problem: Problem{N: 10}},
		{Problem: Problem{N: 11}},
		{Problem: Problem{N: 10, Kind: HalfTurn}},
		{Problem: Problem{N: 10, Queens: cells(1, 2)}},
		{Problem: Problem{N: 10, Queens: cells(2, 1)}},
		{Problem: Problem{N: 10, Blocked: cells(1, 2)}},
		{Problem: Problem{N: 10}, Method: Prefix},
		{Problem: Problem{N: 10}, TasksWanted: 2},
		{Problem: Problem{N: 10}, DoubleCheck: true},
	} {
		fingerprint := newPlan(t, spec).Fingerprint()
		if other, taken := seen[fingerprint]; taken {
			t.Errorf("%+v and %+v share a fingerprint", spec, other)
		}
		seen[fingerprint] = spec
	}
	one, other := Spec{Problem: Problem{N: 8, Blocked: cells(0, 0, 1, 1)}}, Spec{Problem: Problem{N: 8, Blocked: cells(1, 1, 0, 0)}}
	if newPlan(t, one).Fingerprint() != newPlan(t, other).Fingerprint() {
		t.Error("the order of cells changes the fingerprint")
	}
}

// Equal work would give equal subtotals, whatever order the tasks were in.
func TestSecondPassIsDifferentWork(t *testing.T) {
	solver := newSolver(t, Auto)
	problems := []Problem{
		{N: 12, Kind: All}, {N: 13, Kind: All}, {N: 12, Kind: Distinct}, {N: 13, Kind: NonSquareRoot},
		{N: 15, Kind: HalfTurn}, {N: 16, Kind: HalfTurn}, {N: 20, Kind: QuarterTurn}, {N: 21, Kind: QuarterTurn},
		{N: 12, Queens: cells(1, 4)}, {N: 12, Queens: cells(0, 0)}, {N: 13, Queens: cells(6, 6)},
	}
	for _, method := range []Method{Parity, Prefix} {
		for _, problem := range problems {
			plan := newPlan(t, Spec{Problem: problem, Method: method, TasksWanted: 120, DoubleCheck: true})
			subtotals := make([][]int64, len(plan.parts))
			for task := range plan.Tasks() {
				subtotal, err := solver.Solve(t.Context(), plan, task)
				if err != nil {
					t.Fatal(err)
				}
				subtotals[plan.PartOf(task)] = append(subtotals[plan.PartOf(task)], subtotal.Int64())
			}
			for index, first := range subtotals[:len(subtotals)/2] {
				if plan.parts[index].Kind == QuarterTurn && problem.N < 20 {
					continue // too few solutions to tell by
				}
				second := subtotals[index+len(subtotals)/2]
				if slices.Equal(slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(second))) {
					t.Errorf("%s by %s: both passes of part %d give %v", problem, method, index, first)
				}
			}
		}
	}
}

func TestTotalsBeyond64Bits(t *testing.T) {
	number := func(text string) *big.Int {
		value, _ := new(big.Int).SetString(text, 10)
		return value
	}
	plan := newPlan(t, Spec{Problem: Problem{N: 30, Kind: Distinct}, DoubleCheck: true})
	pass := []*big.Int{number("800000000000000000000000"), number("6"), number("1")}
	if got, err := plan.Total(slices.Concat(pass, pass)); err != nil || got.String() != "100000000000000000000001" {
		t.Errorf("total = %v, %v", got, err)
	}
	offBy2To64 := []*big.Int{number("800018446744073709551616"), number("6"), number("1")}
	if _, err := plan.Total(slices.Concat(pass, offBy2To64)); !errors.As(err, new(*MismatchError)) {
		t.Errorf("passes that differ by 2^64 gave %v", err)
	}
	pass[1] = number("7")
	if got, err := plan.Total(slices.Concat(pass, pass)); err == nil {
		t.Errorf("a sum that 8 does not divide gave %v", got)
	}
}

func TestSolveRefusesTasksOutOfRange(t *testing.T) {
	plan, solver := newPlan(t, Spec{Problem: Problem{N: 8}}), newSolver(t, Auto)
	for _, task := range []int64{-1, plan.Tasks()} {
		if got, err := solver.Solve(t.Context(), plan, task); err == nil {
			t.Errorf("task %d = %v", task, got)
		}
	}
}

// stopsWhenAsked ends when a solver first looks at it, which is in mid-task.
type stopsWhenAsked struct {
	context.Context
	stop context.CancelFunc
}

func (c stopsWhenAsked) Done() <-chan struct{} {
	c.stop()
	return c.Context.Done()
}

// Each of these tasks would take hours or years.
func TestStoppedSolverGivesNoNumberAndCanGoOn(t *testing.T) {
	for _, solver := range everySolver(t) {
		for _, spec := range []Spec{
			{Problem: Problem{N: MaxN}}, {Problem: Problem{N: MaxN}, Method: Prefix},
			{Problem: Problem{N: 47, Kind: HalfTurn}}, {Problem: Problem{N: 48, Kind: HalfTurn}}, {Problem: Problem{N: 69, Kind: QuarterTurn}},
		} {
			ctx, stop := context.WithCancel(t.Context())
			spec.TasksWanted = 1
			plan := newPlan(t, spec)
			if got, err := solver.Solve(stopsWhenAsked{ctx, stop}, plan, 0); got != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("%+v on %s = %v, %v", spec, solver.kernel, got, err)
			}
			stop()
			if err := solver.SelfCheck(t.Context()); err != nil {
				t.Error(err)
			}
		}
	}
}
