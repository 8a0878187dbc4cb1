package search_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search"
)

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
