package search

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nqueens/nqueens/board"
)

func cells(rowsAndCols ...int) (list []board.Cell) {
	for pair := range slices.Chunk(rowsAndCols, 2) {
		list = append(list, board.Cell{Row: pair[0], Col: pair[1]})
	}
	return list
}

// permutationSolutions tries every permutation, and keeps those whose sums and
// differences of row and column all differ.
func permutationSolutions(n int) (solutions [][]int) {
	p := make([]int, n)
	for i := range p {
		p[i] = i
	}
	var permute func(from int)
	permute = func(from int) {
		for i := from; i < n; i++ {
			p[from], p[i] = p[i], p[from]
			permute(from + 1)
			p[from], p[i] = p[i], p[from]
		}
		for a := 0; from == n; a++ {
			if a == n {
				solutions = append(solutions, slices.Clone(p))
				return
			}
			for b := range a {
				if a+p[a] == b+p[b] || a-p[a] == b-p[b] {
					return
				}
			}
		}
	}
	permute(0)
	return solutions
}

func turned(p []int) []int {
	image := make([]int, len(p))
	for row, col := range p {
		image[col] = len(p) - 1 - row
	}
	return image
}

func isOfKind(p []int, kind Kind) bool {
	switch kind {
	case HalfTurn:
		return slices.Equal(p, turned(turned(p)))
	case QuarterTurn:
		return slices.Equal(p, turned(p))
	case NonSquareRoot:
		for i := range p {
			if p[p[i]] != len(p)-1-i {
				return true
			}
		}
		return false
	case Distinct: // the least of its eight images
		for image, turns := p, 0; turns < 4; image, turns = turned(image), turns+1 {
			flipped := slices.Clone(image)
			slices.Reverse(flipped)
			if slices.Compare(image, p) < 0 || slices.Compare(flipped, p) < 0 {
				return false
			}
		}
	}
	return true
}

func matching(solutions [][]int, problem Problem) *big.Int {
	return big.NewInt(int64(len(those(solutions, problem))))
}

func those(solutions [][]int, problem Problem) (found [][]int) {
	for _, p := range solutions {
		holds := func(cell board.Cell) bool { return p[cell.Row] == cell.Col }
		lacks := func(cell board.Cell) bool { return !holds(cell) }
		if isOfKind(p, problem.Kind) && !slices.ContainsFunc(problem.Queens, lacks) && !slices.ContainsFunc(problem.Blocked, holds) {
			found = append(found, p)
		}
	}
	return found
}

func wantFromEveryMethod(t *testing.T, solvers []*Solver, problem Problem, tasks int64, want *big.Int) {
	t.Helper()
	wantCount(t, solvers[0], Spec{Problem: problem, Method: Prefix, TasksWanted: tasks, DoubleCheck: true}, want)
	for _, solver := range []*Solver{solvers[0], solvers[len(solvers)-1]} {
		wantCount(t, solver, Spec{Problem: problem, Method: Tight, TasksWanted: min(tasks, 40), DoubleCheck: true}, want)
	}
	for _, solver := range solvers {
		wantCount(t, solver, Spec{Problem: problem, Method: Parity, TasksWanted: tasks, DoubleCheck: true}, want)
	}
}

func everySolver(t *testing.T) (solvers []*Solver) {
	for _, kernel := range append(Kernels(), Plain) {
		solvers = append(solvers, newSolver(t, kernel))
	}
	return solvers
}

func TestKindsMatchBruteForce(t *testing.T) {
	solvers := everySolver(t)
	for n := 1; n <= 9; n++ {
		solutions := permutationSolutions(n)
		for _, kind := range Kinds() {
			for _, tasks := range []int64{0, 7, 1000} {
				problem := Problem{N: n, Kind: kind}
				wantFromEveryMethod(t, solvers, problem, tasks, matching(solutions, problem))
			}
		}
	}
}

// randomBoard often fixes queens of a real solution, so that counts are not all
// zero, and often makes its blocked cells symmetric, which takes other paths.
func randomBoard(random *rand.Rand, n int, solutions [][]int) Problem {
	problem := Problem{N: n, Kind: []Kind{All, All, All, HalfTurn, QuarterTurn, NonSquareRoot}[random.IntN(6)]}
	if len(solutions) > 0 && random.IntN(3) > 0 {
		p := solutions[random.IntN(len(solutions))]
		for _, row := range random.Perm(n)[:random.IntN(random.IntN(n+1)+1)] {
			problem.Queens = append(problem.Queens, cells(row, p[row])...)
		}
	} else if random.IntN(3) == 0 {
		problem.Queens = cells(random.IntN(n), random.IntN(n))
	}
	images := 1 << random.IntN(4)
	for range random.IntN(2*n/images + 2) {
		r, c, last := random.IntN(n), random.IntN(n), n-1
		for _, cell := range cells(r, c, c, r, last-r, last-c, last-c, last-r, r, last-c, last-r, c, c, last-r, last-c, r)[:images] {
			if !slices.Contains(problem.Blocked, cell) && !slices.Contains(problem.Queens, cell) {
				problem.Blocked = append(problem.Blocked, cell)
			}
		}
	}
	return problem
}

func TestRandomBoardsMatchBruteForce(t *testing.T) {
	solvers, random := everySolver(t), rand.New(rand.NewPCG(1, 2))
	completable, boardsEach := 0, 40
	if testing.Short() {
		boardsEach = 8
	}
	for n := 1; n <= 12; n++ {
		var solutions [][]int
		if n <= 9 {
			solutions = permutationSolutions(n)
		} else {
			for p := range board.Solutions(n) {
				solutions = append(solutions, slices.Clone(p))
			}
		}
		for range boardsEach {
			problem := randomBoard(random, n, solutions)
			want := matching(solutions, problem)
			wantFromEveryMethod(t, solvers, problem, random.Int64N(40), want)
			completable += want.Sign()
		}
	}
	if completable < 5*boardsEach/2 {
		t.Errorf("only %d boards had a solution", completable)
	}
}

// Most queens of a known solution are fixed, so every method can count the rest.
func TestMethodsAgreeOnLargeCompletions(t *testing.T) {
	solvers, random := everySolver(t), rand.New(rand.NewPCG(3, 4))
	for n := 24; n <= MaxN; n++ {
		if testing.Short() && n != 25 && n != MaxN {
			continue
		}
		problem, solution := Problem{N: n}, staircase(n)
		for _, row := range random.Perm(n)[:n-13] {
			problem.Queens = append(problem.Queens, cells(row, solution[row])...)
		}
		want, err := count(t.Context(), Spec{Problem: problem, Method: Prefix}, solvers[:1])
		if err != nil || want.Sign() == 0 {
			t.Fatalf("n=%d: %v, %v", n, want, err)
		}
		wantFromEveryMethod(t, solvers, problem, 3, want)
	}
}

// staircase is the well-known explicit solution for n > 3.
func staircase(n int) []int {
	var evens, odds []int
	for col := range n {
		if col%2 == 1 {
			odds = append(odds, col)
		} else {
			evens = append(evens, col)
		}
	}
	switch n % 6 {
	case 2:
		evens = slices.Concat([]int{2, 0}, evens[3:], []int{4})
	case 3:
		odds, evens = slices.Concat(odds[1:], odds[:1]), slices.Concat(evens[2:], evens[:2])
	}
	return slices.Concat(odds, evens)
}
