package search_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"time"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search"
)

// One call counts on every core, until it is done or its context ends.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	total, err := search.CountWithProgress(ctx, search.Problem{N: 14}, func(p search.Progress) {
		fmt.Printf("%d%% done\n", 100*p.TasksDone/p.Tasks)
	})
	fmt.Println(total, err)
	// Output:
	// 0% done
	// 100% done
	// 365596 <nil>
}

func ExampleSolutions() {
	solutions, err := search.Solutions(context.Background(), search.Problem{N: 5, Kind: search.Distinct})
	if err != nil {
		log.Fatal(err)
	}
	for columns := range solutions {
		fmt.Println(columns)
	}
	// Output:
	// [0 2 4 1 3]
	// [1 4 2 0 3]
}

func ExampleCount() {
	total, err := search.Count(context.Background(), search.Problem{N: 12})
	fmt.Println(total, err)
	// Output: 14200 <nil>
}

func ExampleCount_completions() {
	corner := board.Cell{Row: 0, Col: 0}
	total, err := search.Count(context.Background(), search.Problem{N: 8, Queens: []board.Cell{corner}})
	fmt.Println(total, err)
	// Output: 4 <nil>
}

// Tasks can be solved in any order, on any machine.
func ExampleSolver() {
	plan, err := search.NewPlan(search.Spec{Problem: search.Problem{N: 10}, TasksWanted: 5})
	if err != nil {
		log.Fatal(err)
	}
	solver, err := search.NewSolver(search.Auto)
	if err != nil {
		log.Fatal(err)
	}
	sum := new(big.Int) // a count of all solutions has one part
	for task := range plan.Tasks() {
		subtotal, err := solver.Solve(context.Background(), plan, task)
		if err != nil {
			log.Fatal(err)
		}
		sum.Add(sum, subtotal)
	}
	fmt.Println(plan.Total([]*big.Int{sum}))
	// Output: 724 <nil>
}
