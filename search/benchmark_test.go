package search

import (
	"context"
	"flag"
	"fmt"
	"math/big"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/cputime"
)

// BenchmarkWholeTasks solves the first tasks of Q(28), which are a random sample of
// its plan, and projects the whole from them.
func BenchmarkWholeTasks(b *testing.B) {
	plan, solver := newPlan(b, Spec{Problem: Problem{N: 28}, Version: 1}), newSolver(b, Auto)
	var task int64
	var sum float64
	for b.Loop() {
		subtotal, err := solver.Solve(b.Context(), plan, task)
		if err != nil {
			b.Fatal(err)
		}
		rounded, _ := subtotal.Float64()
		sum += rounded
		task++
	}
	scale := float64(plan.Tasks()) / float64(task)
	b.ReportMetric(b.Elapsed().Hours()/24*scale, "core-days")
	b.ReportMetric(sum*scale/1e18, "1e18-solutions")
}

// BenchmarkRolledPass counts a whole pass of plan version 3, and fails unless that gives the published term.
func BenchmarkRolledPass(b *testing.B) {
	problem := Problem{N: *boardSize}
	want, published := Published(problem)
	if !published || problem.N%2 == 1 || problem.N > 26 {
		b.Skip("give an even -size, up to 26")
	}
	plan, solver := newPlan(b, Spec{Problem: problem, Version: 3, DoubleCheck: true}), newSolver(b, Auto)
	for pass := range plan.Parts() {
		b.Run(fmt.Sprint(pass), func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				sum := new(big.Int)
				for task := range plan.Tasks() {
					if plan.PartOf(task) != pass {
						continue
					}
					subtotal, err := solveTimed(b.Context(), solver, plan, task, &cpu)
					if err != nil {
						b.Fatal(err)
					}
					sum.Add(sum, subtotal)
				}
				if b.Log(sum); sum.Cmp(want) != 0 {
					b.Errorf("the published term is %d", want)
				}
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-seconds")
		})
	}
}

var (
	boardSize = flag.Int("size", 28, "for the benchmarks of kernels, cards and passes, the board's size")
	kindName  = flag.String("kind", string(All), "for BenchmarkKernels, the kind of solutions")
	taskCount = flag.Int64("tasks", 0, "for BenchmarkKernels and BenchmarkCard, about how many tasks the plan has")
)

// solveTimed adds the task's CPU time to cpu.
func solveTimed(ctx context.Context, solver *Solver, plan *Plan, task int64, cpu *time.Duration) (*big.Int, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := cputime.Thread()
	defer func() { *cpu += cputime.Thread() - start }()
	return solver.Solve(ctx, plan, task)
}

// BenchmarkKernels solves a plan's first tasks with the two fastest kernels at once. It fails
// if they differ, and reports the ratio of their CPU times. On one core, as under taskset, both
// meet the same noise.
func BenchmarkKernels(b *testing.B) {
	kernels := Kernels()
	if len(kernels) < 2 {
		b.Skip("this machine has one kernel")
	}
	plan := newPlan(b, Spec{Problem: Problem{N: *boardSize, Kind: Kind(*kindName)}, TasksWanted: *taskCount, Version: 2})
	solvers := [2]*Solver{newSolver(b, kernels[0]), newSolver(b, kernels[1])}
	var cpu [2]time.Duration
	for task := int64(0); b.Loop(); task = (task + 1) % plan.Tasks() {
		var subtotals [2]*big.Int
		var both errgroup.Group
		for i, solver := range solvers {
			both.Go(func() (err error) {
				subtotals[i], err = solveTimed(b.Context(), solver, plan, task, &cpu[i])
				return err
			})
		}
		if err := both.Wait(); err != nil || subtotals[0].Cmp(subtotals[1]) != 0 {
			b.Fatalf("task %d: %v count %v: %v", task, kernels[:2], subtotals, err)
		}
		b.Logf("task %d: %v", task, subtotals[0])
	}
	b.ReportMetric(0, "ns/op")
	for i := range cpu {
		b.ReportMetric(cpu[i].Seconds()/float64(b.N), string(kernels[i])+"-s")
	}
	b.ReportMetric(float64(cpu[1])/float64(cpu[0]), "ratio")
}
