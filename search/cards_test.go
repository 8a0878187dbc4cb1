package search

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/tests/must"
)

// With -short these tests are small enough for the stand-in driver of internal/tests/cudatest.

// cardSolvers is as many as keep the first card busy.
func cardSolvers(t testing.TB) (solvers []*Solver) {
	if _, err := Devices(); err != nil {
		t.Skip("no GPU: ", err)
	}
	cards := must.Get(OpenCards(0))
	for range cards.Room() {
		solvers = append(solvers, cards.NewSolver())
	}
	return solvers
}

func TestCardGivesThePublishedTerms(t *testing.T) {
	solvers, largest := cardSolvers(t), 20
	if testing.Short() {
		largest = 11
	}
	for n := 1; n <= largest; n++ {
		for version := 2; version <= 3-n%2; version++ {
			spec := Spec{Problem: Problem{N: n, Kind: Distinct}, TasksWanted: int64(n), DoubleCheck: true, Version: version}
			want, _ := Published(spec.Problem)
			if got, err := count(t.Context(), spec, solvers); err != nil || got.Cmp(want) != 0 {
				t.Errorf("%+v = %v, %v; want %v", spec, got, err, want)
			}
		}
	}
}

// The vector kernels counted those in long.jsonl, which take them up to some minutes each.
func TestCardSolvesTheProcessorsTasks(t *testing.T) {
	solver := cardSolvers(t)[0]
	if testing.Short() {
		t.Skip("takes a real card")
	}
	for _, golden := range append(readGolden(t, "golden.jsonl"), readGolden(t, "long.jsonl")...) {
		golden.check(t, solver)
	}
}

func TestCardTimeIsSpentOnlyOnTasksThatNameTheCard(t *testing.T) {
	solver, plan := cardSolvers(t)[0], newPlan(t, Spec{Problem: Problem{N: 9, Kind: Distinct}})
	for task := range plan.Tasks() {
		before := solver.CardTime()
		must.Get(solver.Solve(t.Context(), plan, task))
		if kernel := solver.Kernel(plan, task); (kernel == CUDA) != (solver.CardTime() > before) {
			t.Errorf("task %d is said to be on %s, and took %v of the card", task, kernel, solver.CardTime()-before)
		}
	}
}

func TestCardIsSoundAfterAStop(t *testing.T) {
	solver, plan := cardSolvers(t)[0], newPlan(t, Spec{Problem: Problem{N: 19}, TasksWanted: 1})
	must.Do(solver.CheckFor(t.Context(), plan))
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if got, err := solver.Solve(ctx, plan, 0); got != nil || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a task that was stopped gave %v, %v", got, err)
	}
	wantCount(t, solver, Spec{Problem: Problem{N: 11}}, big.NewInt(2680))
}

func TestOnlyTilesOfTheWholeBoardGoToACard(t *testing.T) {
	plan := newPlan(t, Spec{Problem: Problem{N: 12, Kind: Distinct}})
	for task := range plan.Tasks() {
		want := map[Kind]Kernel{All: CUDA, HalfTurn: Kernels()[0], QuarterTurn: Go}[plan.Parts()[plan.PartOf(task)].Kind]
		if got := CUDA.For(plan, task); got != want || (RoughSlowdown(plan, task, CUDA, AVX2) < 0.1) != (want == CUDA) {
			t.Errorf("task %d goes to %s, not %s, at a slowdown of %v", task, got, want, RoughSlowdown(plan, task, CUDA, AVX2))
		}
	}
}

// BenchmarkCard solves a plan's first tasks with avx2, and then on the first card. It fails if
// they differ, and reports the CPU time of the one over the other's time by the clock.
func BenchmarkCard(b *testing.B) {
	solvers, plan := cardSolvers(b), newPlan(b, Spec{Problem: Problem{N: *boardSize}, TasksWanted: *taskCount, Version: 2})
	must.Do(solvers[0].CheckFor(b.Context(), plan))
	var wanted []*big.Int
	var cpu time.Duration
	for processor := newSolver(b, AVX2); b.Loop(); {
		wanted = append(wanted, must.Get(solveTimed(b.Context(), processor, plan, int64(len(wanted))%plan.Tasks(), &cpu)))
	}
	// Each solver does every task, so that all end together.
	start := time.Now()
	var all errgroup.Group
	for first, solver := range solvers {
		all.Go(func() error {
			for i := range wanted {
				task := (first + i) % len(wanted)
				got, err := solver.Solve(b.Context(), plan, int64(task)%plan.Tasks())
				if err != nil {
					return err
				}
				if got.Cmp(wanted[task]) != 0 {
					b.Errorf("task %d: the card counts %v, and avx2 %v", task, got, wanted[task])
				}
			}
			return nil
		})
	}
	must.Do(all.Wait())
	onCard := time.Since(start).Seconds() / float64(len(solvers))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "avx2-s")
	b.ReportMetric(onCard/float64(b.N), "cuda-s")
	b.ReportMetric(cpu.Seconds()/onCard, "ratio")
}

// BenchmarkCardGain keeps the first card busy with the first tasks of plan version 1, and then with as many of
// version 3. Those are a random sample, from which it projects the whole count.
func BenchmarkCardGain(b *testing.B) {
	solvers, hours := cardSolvers(b), map[int]float64{}
	for _, version := range []int{1, 3} {
		plan := newPlan(b, Spec{Problem: Problem{N: *boardSize}, Version: version})
		must.Do(solvers[0].CheckFor(b.Context(), plan))
		var taken atomic.Int64
		var all errgroup.Group
		start := time.Now()
		for _, solver := range solvers {
			all.Go(func() (err error) {
				for task := taken.Add(1) - 1; task < int64(b.N) && err == nil; task = taken.Add(1) - 1 {
					_, err = solver.Solve(b.Context(), plan, task%plan.Tasks())
				}
				return err
			})
		}
		must.Do(all.Wait())
		hours[version] = time.Since(start).Hours() / float64(b.N) * float64(plan.Tasks())
		b.ReportMetric(hours[version], fmt.Sprintf("v%d-hours", version))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(hours[1]/hours[3], "v1/v3")
}
