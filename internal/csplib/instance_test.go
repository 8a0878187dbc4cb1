package csplib

import (
	"fmt"
	"strings"
	"testing"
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
		"letting n = 4\nletting blocks = []":                                                          "4 [] []",
	} {
		p, err := Read(text, AllDiagonals)
		if got := fmt.Sprint(p.N, p.Queens, p.Blocked); err != nil || got != want {
			t.Errorf("%q: %s, %v; want %s", text, got, err, want)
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
		"given n : int(1..)":                   "line 1: expected a parameter",
	} {
		if _, err := Read(text, AllDiagonals); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}
