package board

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var fourQueens = []Cell{{0, 1}, {1, 3}, {2, 0}, {3, 2}}

func TestWholeBoardsAreReadAsPasted(t *testing.T) {
	for _, text := range []string{
		"0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0", "0100\r\n0001\r\n\r\n1000\r\n0010\r\n", "0100 0001 1000 0010", "0100/0001/1000/0010",
		"0;1;0;0\n0;0;0;1\n1;0;0;0\n0;0;1;0", "0\t1\t0\t0\n0\t0\t0\t1\n1\t0\t0\t0\n0\t0\t1\t0", "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
		"[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]", "[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]",
		"[\n [\n  0,\n  1,\n  0,\n  0\n ],\n [0,0,0,1],[1,0,0,0],[0,0,1,0]]",
		".Q..\n...Q\nQ...\n..Q.", ".q.. …q q… ..q.", `[".Q..","...Q","Q...","..Q."]`, `[['.Q..', '...Q', 'Q...', '..Q.']]`,
		`[[".","Q",".","."],[".",".",".","Q"],["Q",".",".","."],[".",".","Q","."]]`, "\ufeff# my board\n.Q.. # top\n...Q\nQ...\n..Q.\n",
		"· ♛ · ·\n· · · ♛\n♛ · · ·\n· · ♛\ufe0e ·", "- X - -\n- - - X\nX - - -\n- - X -", "0 Q 0 0\n0 0 0 Q\nQ 0 0 0\n0 0 Q 0",
		".#..\n...#\n#...\n..#.", "# a comment\n. # . .\n. . . #\n# . . .\n. . # .",
		"  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .", "  A B C D\n4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1",
		"+---+---+---+---+\n|   | Q |   |   |\n+---+---+---+---+\n|   |   |   | Q |\n| Q |   |   |   |\n|   |   | Q |   |\n+---+",
		"┌─────────┐\n│ . ♕ . . │\n│ . . . ♕ │\n│ ♕ . . . │\n│ . . ♕ . │\n└─────────┘",
		"□♛□■\n■□■♛\n♛■□■\n■□♛□", "------\n|.Q..|\n|...Q|\n|Q...|\n|..Q.|\n------", "```text\n.Q..\n...Q\nQ...\n..Q.\n```",
		"array([[0., 1., 0., 0.],\n [0., 0., 0., 1.],\n [1., 0., 0., 0.],\n [0., 0., 1., 0.]])", "0,1,2,3\n0,1,0,0\n0,0,0,1\n1.0,0,0,0\n0,0,1,0",
		"O X O O\nO O O X\nX O O O\nO O X O", "xoxx\nxxxo\noxxx\nxxox", "OQOO OOOQ QOOO OOQO", ".O..\n...O\nO...\n..O.",
		"sep=,\r\n,Q,,\r\n,,,Q\r\nQ,,,\r\n,,Q,\r\n", "\tx\n\t\t\tx\nx\n\t\tx\n", "\ufeff;1;;\n;;;1\n1;;;\n;;1;\n\n", ",a,b,c,d\n4,,Q,,\n3,,,,Q\n2,Q,,,\n1,,,Q,",
		"\"\",\"q\",\"\",\"\"\n, , , q\nq,,,\n,,q,", "x,Q,x,x,\nx,x,x,Q,\nQ,x,x,x,\nx,x,Q,x,",
		"1Q2/3Q/Q3/2Q1", " 1q2/3Q/Q3/2Q1 w - - 0 1\r\n", `{"size": 4, "queens": ["b4", "d3", "(2,0)", "c1"], "attacked": ["a1"]}`,
	} {
		for _, size := range []int{0, 4} {
			if got, err := (Reader{Size: size}).Read(text); err != nil || got.Size != 4 || !got.Drawn || !slices.Equal(got.Cells, fourQueens) {
				t.Errorf("%q with size %d: %+v, %v", text, size, got, err)
			}
		}
	}
}

func TestFaultsInWholeBoardsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		".Q..\n...Q\nQ..\n..Q.":     "row 3 of the board has 3 squares",
		"0 1 0 0\n0 0 0 1\n1 0 0 0": "4 wide and 3 high",
		".Q..\n...K\nQ...\n..Q.":    "row 2 of the board has 'K'",
		"Q..\n...\n...":             "a 3x3 board, not 4x4",
		"□■□□\n□□□□\n□□□□\n□□□□":                             "an empty square or a cell that is meant",
		"□■□■\n■□■□\n□■□■\n■□■□":                             "an empty square or a cell that is meant",
		"Q...\n..0.\n....\n....":                             "an empty square or a cell that is meant",
		"0 1 0 0\n0 0 0 2\n1 0 0 0\n0 0 1 0":                 "row 2 of the matrix has '2'",
		`{"size":4,"queens":[],"blocked":["b4"]}`:            "no other cells",
		"OXOX\nXOXO\nOXOX\nXOXO":                             "could be queens or empty",
		",Q,,\n,,,Q\nQ,,,":                                   "4 wide and 3 high",
		"queen(1,2).\r\nking(2,4).":                          `line 2: "king(2,4)" is not a fact`,
		"queen(0,1).":                                        "go from 1 to 4",
		"board(5). queen(1,1).":                              "a 5x5 board, not 4x4",
		"block(1,2). queen(1,2).":                            "(1,2) is on a blocked square",
		"1K2/3Q/Q3/2Q1":                                      `rank 4 of the FEN has "K"`,
		"1Q2/3Q/Q4/2Q1":                                      "rank 2 of the FEN has 5 squares",
		"1 .Q..\n2 ...Q\n3 Q...\n4 ..Q.\n a b c d":           "upside down or as it stands",
		" 1 2 3 4\n1 .Q..\n2 ...Q\n3 Q...\n4 ..Q.\n a b c d": "upside down or as it stands",
		"1,3,0,2\n2,0,3,1":                                   "2 boards, not one",
		"1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2":                       "2 boards, not one",
		`{"queens": ["a1"]}`:                                 `must have a "size"`,
		"<svg><title>A cat</title></svg>":                    "that this program drew",
	} {
		if _, err := Parse(text, 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
	if _, err := Parse("1 0\n0 0", 2); err == nil || !strings.Contains(err.Error(), "two pairs or a 0/1 matrix") {
		t.Errorf("a 2x2 matrix: %v", err)
	}
}

func TestListsThatLookLikeBoardsStayLists(t *testing.T) {
	for text, want := range map[string]int{
		"[[0,1],[1,0]]": 2, "0 1\n1 0\n1 1\n0 0": 4, "0,0 0,1\n1,0 1,1": 4, "0,0 0,1\n1,0\n1,1": 4, "q1 x1": 2, "#": 0, "# one\n# .\n": 0,
		"a1 b2 c3 d4\nb1 c2 d3 a4": 8, "0 1 2\n" + "3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24": 25,
	} {
		if got, err := (Reader{Size: 25}).Read(text); err != nil || got.Drawn || len(got.Cells) != want {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestDrawingsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		p := Placement{Size: 1 + random.IntN(40)}
		for row, col := range random.Perm(p.Size) {
			if random.IntN(3) > 0 {
				p.Cells = append(p.Cells, Cell{row, col})
			}
		}
		for _, marked := range [][]Cell{nil, p.Attacked()} {
			for _, text := range []string{p.Text(marked), p.SVG(marked)} {
				if got, err := (Reader{}).Read(text); err != nil || got.Size != p.Size || !slices.Equal(got.Cells, p.Cells) || !slices.Equal(got.Marked, marked) {
					t.Fatalf("%s: %+v, %v", text, got, err)
				}
			}
		}
	}
}

func TestFactsCountFromOne(t *testing.T) {
	for _, text := range []string{
		"queen(1,2). queen(2,4). queen(3,1). queen(4,3).", "% found\r\nQueen(1, 2).\r\nqueen(2,4). %* queen(1,1). *%\r\n\r\nqueen(3,1).queen(4,3).",
		"{q(1,2), q(2,4), q(3,1), q(4,3)}", "num(1..4). block(1,1). queen(1,2) queen(2,4) queen(3,1)\nqueen(4,3)\nSATISFIABLE",
		"clingo version 5\nSolving...\nAnswer: 1\nqueen(1,2) queen(2,4) queen(3,1) queen(4,3)\nSATISFIABLE\n\nModels : 1+",
	} {
		for _, reader := range []Reader{{}, {Size: 4, OneBased: true}} {
			if got, err := reader.Read(text); err != nil || got.Size != 4 || !slices.Equal(got.Cells, fourQueens) || got.Name(got.Cells[0]) != "(1,2)" {
				t.Errorf("%q: %+v, %v", text, got, err)
			}
		}
	}
}

func TestSavedSolutionsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 50 {
		want := FromPermutation(random.Perm(3 + random.IntN(30)))
		var facts string
		for _, cell := range want.Cells {
			facts += "queen" + OneBasedPairs.Format(cell, want.Size) + []string{". ", ".\n", " "}[random.IntN(3)]
		}
		texts := []string{facts}
		for _, style := range [][3]string{{"Q", "", ","}, {"1", "", "\t"}, {"X", "O", " "}, {"O", "X", ""}} {
			var text string
			for _, cell := range want.Cells {
				row := slices.Repeat([]string{style[1]}, want.Size)
				row[cell.Col] = style[0]
				text += strings.Join(row, style[2]) + "\n"
			}
			texts = append(texts, text)
		}
		for _, text := range texts {
			if got, err := (Reader{}).Read(text); err != nil || got.Size != want.Size || !slices.Equal(got.Cells, want.Cells) {
				t.Fatalf("%q: %+v, %v", text, got, err)
			}
		}
	}
}

func TestSeveralBoards(t *testing.T) {
	for _, text := range []string{
		"q(1,3) q(2,1) q(3,4) q(4,2)\nq(1,2) q(2,4) q(3,1) q(4,3)", "Answer: 1\nq(1,3) q(2,1)\nAnswer: 2\nq(1,2) q(2,4) q(3,1) q(4,3)",
		"2,0,3,1\r\n\r\n1,3,0,2\r\n", "2,0,3,1 1,3,0,2", "2 0 3 1\n1 3 0 2", "[[2,0,3,1],[1,3,0,2]]", "[\n [\n2,\n0,\n3,\n1],\n [1,3,0,2]\n]",
		"[(2,0,3,1), (1,3,0,2)]", "[[[0,2],[1,0],[2,3],[3,1]], [[0,1],[1,3],[2,0],[3,2]]]", "0,0,0\n1,3,0,2", "c4 a3 d2 b1\nb4 d3 a2 c1", `[["c4","a3","d2","b1"],["b4","d3","a2","c1"]]`,
		`[["..Q.","Q...","...Q",".Q.."],[".Q..","...Q","Q...","..Q."]]`, "2Q1/Q3/3Q/1Q2\n1Q2/3Q/Q3/2Q1",
	} {
		if got, err := (Reader{}).ReadAll(text); err != nil || len(got) != 2 || got[1].Size != 4 || !slices.Equal(got[1].Cells, fourQueens) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	if got, err := (Reader{}).ReadAll("1,3,0,2\n5,7,4,4"); err != nil || len(got) != 1 || got[0].Size != 8 {
		t.Errorf("a wrapped permutation: %+v, %v", got, err)
	}
	if _, err := (Reader{}).ReadAll("1,3,0,2\n2,0,9,1"); err == nil || !strings.HasPrefix(err.Error(), "board 2: ") {
		t.Errorf("a bad line: %v", err)
	}
}

func TestCountingFromOne(t *testing.T) {
	for _, text := range []string{"2,4,1,3", "(1,2) (2,4) (3,1) (4,3)", "1 2\n2 4\n3 1\n4 3"} {
		if got, err := (Reader{Size: 4, OneBased: true}).Read(text); err != nil || !slices.Equal(got.Cells, fourQueens) || got.Name(got.Cells[0]) != "(1,2)" {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
		if _, err := Parse(text, 4); !errors.Is(err, ErrOneBased) {
			t.Errorf("%q from 0: %v", text, err)
		}
	}
	if _, err := (Reader{}).ReadAll("2,4,1,3\n3,1,4,2"); !errors.Is(err, ErrOneBased) {
		t.Errorf("two permutations from 0: %v", err)
	}
	if _, err := (Reader{OneBased: true}).Read("1,3,0,2"); err == nil || !strings.Contains(err.Error(), "columns 1 to 4") {
		t.Errorf("a 0: %v", err)
	}
}
