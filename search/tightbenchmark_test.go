package search

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/tests/boards"
)

var satSolver = flag.String("sat", "", "for BenchmarkTight, a SAT solver's command that reads DIMACS from standard input")

// BenchmarkTight counts random boards near the point where solutions run out. It compares the CPU time
// with that of the plain kernel, and of a SAT solver, which only has to find one solution.
func BenchmarkTight(b *testing.B) {
	const openPerRow = 7
	for _, n := range []int{40, 48} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			random := rand.New(rand.NewPCG(uint64(n), 1))
			var fast, plain, sat, solvable float64
			for b.Loop() {
				problem := Problem{N: n, Blocked: boards.Blocked(random, n, openPerRow)}
				count, seconds := timeTight(b, problem, Go)
				again, slower := timeTight(b, problem, Plain)
				if again != count {
					b.Fatalf("the kernels count %d and %d", count, again)
				}
				fast, plain, solvable = fast+seconds, plain+slower, solvable+float64(min(count, 1))
				if *satSolver != "" {
					sat += timeSAT(b, problem, count > 0)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(fast/float64(b.N), "s/board")
			b.ReportMetric(solvable/float64(b.N), "solvable")
			b.ReportMetric(plain/fast, "plain/go")
			b.ReportMetric(sat/fast, "sat/go")
		})
	}
}

func timeTight(b *testing.B, problem Problem, kernel Kernel) (count int64, seconds float64) {
	total, cpu, err := newPlan(b, Spec{Problem: problem, Method: Tight}).solve(b.Context(), []*Solver{newSolver(b, kernel)}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return total.Int64(), cpu.Seconds()
}

func timeSAT(b *testing.B, problem Problem, solvable bool) (seconds float64) {
	words := strings.Fields(*satSolver)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin = strings.NewReader(dimacs(problem))
	// By convention the exit code is the answer.
	err, want := cmd.Run(), map[bool]int{true: 10, false: 20}[solvable]
	if cmd.ProcessState.ExitCode() != want {
		b.Fatalf("%s: %v, want exit status %d", cmd, err, want)
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

// dimacs has a variable for each open cell, and clauses that each row and column has a queen and that no two attack.
func dimacs(problem Problem) string {
	open, lines := board.Placement{Size: problem.N}, make([]string, 2*problem.N)
	for row, cells := range problem.openCells() {
		for col := range problem.N {
			if cells>>col&1 == 1 {
				open.Cells = append(open.Cells, board.Cell{Row: row, Col: col})
				lines[row] += fmt.Sprint(len(open.Cells), " ")
				lines[problem.N+col] += fmt.Sprint(len(open.Cells), " ")
			}
		}
	}
	for attack := range open.Attacks() {
		lines = append(lines, fmt.Sprintf("-%d -%d ", slices.Index(open.Cells, attack.A)+1, slices.Index(open.Cells, attack.B)+1))
	}
	return fmt.Sprintf("p cnf %d %d\n%s0\n", len(open.Cells), len(lines), strings.Join(lines, "0\n"))
}
