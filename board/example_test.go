package board_test

import (
	"fmt"
	"log"

	"github.com/nqueens/nqueens/board"
)

func ExampleParse() {
	queens, err := board.Parse("a1 C3, h3", 8)
	if err != nil {
		log.Fatal(err)
	}
	for attack := range queens.Attacks() {
		fmt.Println(queens.Name(attack.A), queens.Name(attack.B), attack.Line)
	}
	// Output:
	// a1 c3 diagonal
	// c3 h3 row
}

func ExampleSolutions() {
	for columns := range board.Solutions(5) {
		if board.FromPermutation(columns).IsSquareRoot() {
			fmt.Println(columns)
		}
	}
	// Output:
	// [1 4 2 0 3]
	// [3 0 2 4 1]
}

func ExamplePlacement_Attackers() {
	queens, err := board.Parse("[(0,1),(1,0),(3,3),(4,0),(1,4),(0,7),(1,6)]", 8)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(queens.Attackers(board.Cell{Row: 4, Col: 4}))
	// Output: [{3 3} {4 0} {1 4}]
}

func ExamplePlacement_Text() {
	queen := board.Placement{Size: 4, Cells: []board.Cell{{Row: 0, Col: 1}}}
	fmt.Print(queen.Text(queen.Attacked()))
	// Output:
	// 4  x Q x x
	// 3  x x x .
	// 2  . x . x
	// 1  . x . .
	//    a b c d
}
