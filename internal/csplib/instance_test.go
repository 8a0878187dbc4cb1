package csplib

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nqueens/nqueens/board"
)

func TestEachProblemHasItsOwnIndices(t *testing.T) {
	const queens, blocks = "4 [{0 1} {3 2}] []", "4 [] [{0 1} {3 2}]"
	for text, want := range map[string]string{
		"letting n = 4\nletting init = [[0, 1], [3, 2]]":                                              queens,
		"language ESSENCE' 1.0\r\n$ two\r\n\r\nLETTING init BE {(0,1),(3,2)} $ queens\r\nN = 4;":      queens,
		"n=4 given_queens=2 init=[[0,1;int(1..2)],[3,2;int(1..2)];int(1..2)]":                         queens,
		"letting n =  4\nletting blocks = [[1,2],\n[4,3],\n[1,2],\n]":                                 blocks,
		"n = 4\nnumdiags = 2\ndiags = [[1, 1], [1, 0]]":                                               "4 [] [{0 1} {1 0} {0 2} {1 3}]",
		"letting n=4\nletting numsum=1 letting sumdiags=[6] letting numdiff=1 letting diffdiags=[-2]": "4 [] [{3 3} {2 0} {3 1}]",
		`{"n": 4, "blocks": [[0, 1], [3, 2]]}`:                                                        blocks,
		"// a board\r\n{\r\n 'Blocks': [[0,1],\r\n[3,2]],\r\n \"n\":4}\r\n":                           blocks,
		`{"n": 4, "row": [1, 4], "col": [2, 3]}`:                                                      blocks,
		"% n = 5;\ncol = [2, 3,];\n/* m = 9;\n*/ M = 2; row = [1,4]; n = 4":                           blocks,
		"num(1). num(2). num(3). num(4).\r\nblock(1,2).\r\nblock( 4, 3 ).":                            blocks,
		"%* block(1,1).\n*% block(1,2;4,3). % one pool\nnum(1..n). #const n=4.":                       blocks,
		"board(4).block(1,2).block(4,3).num(1..4).":                                                   blocks,
		"num(1..4) queen(1,2) queen(4,3)":                                                             queens,
		`{"n": "4", "blocks": [["0", "1"], [3.0, 2.0]]}`:                                              blocks,
		"board(4). block(2,3..4).":                                                                    "4 [] [{1 2} {1 3}]",
		"letting n = 4\nletting blocks = []":                                                          "4 [] []",
	} {
		p, err := Read(text, AllDiagonals)
		if got := fmt.Sprint(p.N, p.Queens, p.Blocked); err != nil || got != want {
			t.Errorf("%q: %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestEveryFormGivesTheSameBoard(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		n := 1 + random.IntN(64)
		var cells []board.Cell
		var fromZero, fromOne, facts, rows, cols []string
		for _, square := range random.Perm(n * n)[:random.IntN(min(n*n, 200))] {
			row, col := square/n, square%n
			cells, fromZero = append(cells, board.Cell{Row: row, Col: col}), append(fromZero, fmt.Sprintf("[%d,%d]", row, col))
			fromOne, facts = append(fromOne, fmt.Sprintf("[%d,%d]", row+1, col+1)), append(facts, fmt.Sprintf("block(%d,%d).", row+1, col+1))
			rows, cols = append(rows, fmt.Sprint(row+1)), append(cols, fmt.Sprint(col+1))
		}
		list := func(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
		for _, text := range []string{
			fmt.Sprintf("letting n = %d\nletting blocks = %s", n, list(fromOne)),
			fmt.Sprintf(`{"blocks": %s, "n": %d}`, list(fromZero), n),
			fmt.Sprintf("%s\nnum(1..%d).", strings.Join(facts, "\r\n"), n),
			fmt.Sprintf("n = %d;\nm = %d;\nrow = %s;\ncol = %s;", n, len(cells), list(rows), list(cols)),
		} {
			if p, err := Read(text, AllDiagonals); err != nil || p.N != n || !slices.Equal(p.Blocked, cells) {
				t.Fatalf("%s: %v, %v", text, p, err)
			}
		}
	}
}

func TestTheFirstDiagonals(t *testing.T) {
	const text = "n = 4\nnumdiags = 2\ndiags = [[0, 1], [1, 0]]"
	if p, err := Read(text, 1); err != nil || fmt.Sprint(p.Blocked) != "[{0 0}]" {
		t.Errorf("%v, %v", p.Blocked, err)
	}
	if _, err := Read(text, 3); err == nil || !strings.Contains(err.Error(), "the file has 2") {
		t.Error(err)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "does not give n",
		"\nletting n = 65":                     "line 2: n must be a whole number from 1 to 64",
		"n = 4\r\nn = 5":                       "line 2: n was already given on line 1",
		"n = 4\rblocks = [[1,1],\r[0,2]]":      "line 3: [0, 2] is off the board: in this list, rows and columns go from 1 to 4",
		"n = 4\ninit = [[4,1]]":                "line 2: [4, 1] is off the board: in this list, rows and columns go from 0 to 3",
		"n = 4\ninit = [[0,0],\n[1,1]]":        "line 3: the queens on [0, 0] and [1, 1] attack",
		"n = 4\ninit = [[0,0]] blocks=[[1,1]]": "line 2: the queen on [0, 0] is on a blocked square",
		"n = 4\nblocks = [[1,1],\n[2,2\n\n":    "line 3: expected a comma or ], but the file ends",
		"n = 4\nblocks = [[1,1,1]]":            "line 2: expected a square",
		"n = 4\nblocks = [[[1,1]]]":            `line 2: expected a whole number, but found "["`,
		"n = 4\nblocks = [[1.5,1]]":            `line 2: expected a comma or ], but found "."`,
		"n = 4\nblocks = [1;2]":                `line 2: expected a whole number, but found ";"`,
		"n = 4\nblocks = 3":                    "line 2: blocks must be a list",
		"n = 4\nblocked = []":                  `line 2: unknown parameter "blocked"`,
		"n = 4\nnumdiags = 1\ndiags = []":      "line 2: numdiags must be the length of diags, which is 0",
		"n = 4\ndiags = [[7,1]]":               "line 2: expected the number of a diagonal, from 0 to 6",
		"n = 4\ndiags = [[1,2]]":               "line 2: expected a diagonal",
		"{\"n\": 4,\n\"blocks\": [[4,1]]}":     "line 2: [4, 1] is off the board: in this list, rows and columns go from 0 to 3",
		"{\"n\": 4\n\"blocks\": []}":           "line 2: expected a comma or }",
		"{\"n\": 4,\n":                         "line 1: expected a field",
		"{\"n\": 4}\n{\"n\": 5}":               "line 2: expected nothing after",
		"n=4; m=2;\nrow=[1,2];\ncol=[1];":      "line 3: row has 2 numbers, but col has 1",
		"n=4;\nm=3; row=[1]; col=[1];":         "line 2: m must be the length of row, which is 1",
		"n=4;\nrow=[1];":                       "line 2: row and col must both be given",
		"n=4; /*\n*/ row=[0];\ncol=[1];":       "line 2: item 1 of row and of col must each be a number from 1 to 4",
		"num(1..4).\nblock(0,1).":              `line 2: expected a number from 1 to 64, but found "0"`,
		"num(1..4).\nblock(5,1).":              "line 2: [5, 1] is off the board",
		"num(1..4).\nblock(3..2,1).":           "line 2: the range 3..2 runs backwards",
		"num(1..4).\nblock(1).":                "line 2: expected num(N), board(N), block(ROW,COLUMN) or queen(ROW,COLUMN), but found block/1",
		"num(1..4).\nblock(1,2":                "line 2: expected a comma or ), but the file ends",
		"num(1..4).\n:- block(1,2).":           "line 2: expected a fact",
		"num(1).\nnum(3).":                     "line 2: num(3) is given, but not num(2)",
		"board(5).\nnum(1..4).":                "line 2: n was already given on line 1",
		"board(4). queen(1,1).\nqueen(2,2).":   "line 2: the queens on [1, 1] and [2, 2] attack",
		"block(1,2).":                          "does not give n",
		"given n : int(1..)":                   "line 1: expected a parameter",
	} {
		if _, err := Read(text, AllDiagonals); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}
