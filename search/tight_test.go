package search

import (
	"context"
	"errors"
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/tests/boards"
)

func listed(t *testing.T, problem Problem) [][]int {
	t.Helper()
	solutions, err := Solutions(t.Context(), problem)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(solutions)
}

func TestSolutionsAreThoseCountedInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for n := 1; n <= 10; n++ {
		all := slices.Collect(board.Solutions(n))
		var problems []Problem
		for _, kind := range Kinds() {
			problems = append(problems, Problem{N: n, Kind: kind}, randomBoard(random, n, all), randomBoard(random, n, all))
		}
		for _, problem := range problems {
			if got, want := listed(t, problem), those(all, problem); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%+v: %v, want %v", problem, got, want)
			}
		}
	}
}

// The planted solution keeps the counts from all being zero.
func plantedBoard(random *rand.Rand, n int, openPerRow float64) Problem {
	solution := staircase(n)
	blocked := slices.DeleteFunc(boards.Blocked(random, n, openPerRow), func(c board.Cell) bool { return solution[c.Row] == c.Col })
	return Problem{N: n, Blocked: blocked}
}

func TestTightBoardsOfEverySize(t *testing.T) {
	solvers, random := []*Solver{newSolver(t, Auto), newSolver(t, Plain)}, rand.New(rand.NewPCG(7, 8))
	for _, n := range []int{21, 28, 31, 32, 33, 47, 63, 64} {
		problem := plantedBoard(random, n, max(4, 8.5-float64(n)/8))
		solutions := listed(t, problem)
		if len(solutions) == 0 || len(those(solutions, problem)) != len(solutions) {
			t.Fatalf("n=%d: %v", n, solutions)
		}
		for _, columns := range solutions {
			if !board.FromPermutation(columns).IsSolution() {
				t.Errorf("%v is not a solution", columns)
			}
		}
		want := big.NewInt(int64(len(solutions)))
		for _, solver := range solvers {
			wantCount(t, solver, Spec{Problem: problem, Method: Tight, TasksWanted: 1 + random.Int64N(9), DoubleCheck: true}, want)
		}
		if n <= MaxN {
			wantCount(t, solvers[0], Spec{Problem: problem, Method: Prefix}, want)
		}
	}
}

func TestALooseBoardHasACompletionAtOnce(t *testing.T) {
	for n := 21; n <= MaxTightN; n++ {
		solutions, err := Solutions(t.Context(), Problem{N: n, Queens: cells(n-1, 0)})
		if err != nil {
			t.Fatal(err)
		}
		next, stop := iter.Pull(solutions)
		if columns, found := next(); !found || columns[n-1] != 0 || !board.FromPermutation(columns).IsSolution() {
			t.Errorf("n=%d: %v", n, columns)
		}
		stop()
	}
}

func TestAutoGoesByTheProblem(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for want, specs := range map[Method][]Spec{
		Parity: {
			{Problem: Problem{N: 8}}, {Problem: Problem{N: 41, Kind: HalfTurn}}, {Problem: Problem{N: 8, Queens: cells(0, 0)}},
			{Problem: Problem{N: 22, Queens: cells(0, 0), Blocked: cells(5, 6)}}, {Problem: plantedBoard(random, 28, 5), Version: 1},
		},
		Tight: {{Problem: plantedBoard(random, 28, 5)}, {Problem: Problem{N: 33, Queens: cells(0, 0)}}, {Problem: Problem{N: 64, Kind: HalfTurn, Blocked: cells(0, 0)}}},
	} {
		for _, spec := range specs {
			spec.Method = AutoMethod
			auto := newPlan(t, spec)
			spec.Method = want
			if auto.Spec().Method != want || auto.Fingerprint() != newPlan(t, spec).Fingerprint() || want == Tight && auto.Spec().Version != 2 {
				t.Errorf("%s gets %s, version %d", spec, auto.Spec().Method, auto.Spec().Version)
			}
		}
	}
}

func TestAHopelessBoardHasAPlanThatSaysSoAndStops(t *testing.T) {
	problem := Problem{N: 64, Queens: cells(0, 0)}
	plan := newPlan(t, Spec{Problem: problem, Method: AutoMethod, DoubleCheck: true})
	if plan.RoughCPUSeconds() < 1e40 || plan.Tasks() > maxDefaultTasks {
		t.Errorf("%g s in %d tasks", plan.RoughCPUSeconds(), plan.Tasks())
	}
	for _, kernel := range []Kernel{Go, Plain} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if got, err := newSolver(t, kernel).Solve(ctx, plan, 0); got != nil || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v, %v", kernel, got, err)
		}
		cancel()
	}
}

func TestSamplesProjectATightBoard(t *testing.T) {
	plan := newPlan(t, Spec{Problem: Problem{N: 13}, Method: Tight})
	truth, _ := Published(plan.Spec().Problem)
	if e := sampleCounts(t.Context(), plan, newSolver(t, Auto), rand.New(rand.NewPCG(1, 2)), 40); !e.covers(truth) || e.Low.Sign() == 0 {
		t.Errorf("%s to %s", e.Low, e.High)
	}
}

func TestProgressCountsEveryTask(t *testing.T) {
	var seen []Progress
	total, err := CountWithProgress(t.Context(), Problem{N: 22, Kind: HalfTurn, Blocked: cells(0, 0)}, func(p Progress) { seen = append(seen, p) })
	if err != nil || total.Sign() == 0 || len(seen) < 3 {
		t.Fatalf("%v, %v, %v", total, err, seen)
	}
	for i, p := range seen {
		if p != (Progress{int64(i), int64(len(seen) - 1)}) {
			t.Errorf("call %d: %+v", i, p)
		}
	}
}
