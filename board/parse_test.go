package board

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestParseReadsEveryNotation(t *testing.T) {
	want := []Cell{{0, 1}, {1, 3}, {2, 0}, {3, 2}}
	for _, text := range []string{
		"b4 d3 a2 c1", "B4,D3;A2\r\n\r\nc1\r\n", "\ufeffb4\td3\u00a0a2\rc1", `["b4", "d3", 'a2', “c1”]`,
		"# a solution\nb4 d3 # top half\na2 c1", "b4 (1,3) a2 [3,2]",
		"(0,1) (1,3) (2,0) (3,2)", "[(0,1),(1,3),(2,0),(3,2)]", "[[0,1],[1,3],[2,0],[3,2]]",
		"[\n [\n  0,\n  1\n ],\n ( 1 , 3 );(2;0)(3 2)]", "{{0,1},{1,3},{2,0},{3,2}}",
		`[["0","1"],["1","3"],["2","0"],["3","2"]]`, "（０,１）(1,3) (2,0) (3,2)", "0,1 1,3 2,0 3,2", "0 1\r\n1 3\r\n\r\n2 0\r\n3 2\r\n",
		"1,3,0,2", "1, 3, 0,2,", "[1, 3, 0, 2]", "(1,3,0,2)", "1 3 0 2\n", "1\n3\n0\n2",
	} {
		if got, err := Parse(text, 4); err != nil || !slices.Equal(got.Cells, want) {
			t.Errorf("Parse(%q) = %v, %v", text, got.Cells, err)
		}
	}
}

func TestParseDefaultSize(t *testing.T) {
	for text, want := range map[string]int{"": 8, "e4": 8, "(0,1)": 8, "0,2,4,1,3": 5, "0": 1} {
		if got, err := Parse(text, 0); err != nil || got.Size != want {
			t.Errorf("Parse(%q) has size %d, %v; want %d", text, got.Size, err, want)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"i1":                      "cell i1 is off the 8x8 board, which goes from a1 to h8",
		"a9":                      "cell a9 is off",
		"a0":                      "cell a0 is off",
		"a99999999999999999999":   "is off",
		"zzzzzzzzzzzzzzzzzzzzz1":  "is off",
		"(8,0)":                   "cell (8,0) is off",
		"(-1,0)":                  "cell (-1,0) is off",
		"(0,4294967296)":          "cell (0,4294967296) is off",
		"e4 E4":                   "cell e4 is repeated",
		"e4 (4,4)":                "cell e4 is repeated as (4,4)",
		"e4 5":                    `"5" is not a cell`,
		"(1.5,2)":                 `"1.5" is not a cell`,
		"\x1b[2J":                 `"\x1b" is not a cell`,
		"#REF!,e4":                `"#REF!" is not a cell`,
		"(0,1,2,3) (4,5,6,7)":     "brackets must hold two numbers",
		"0,1 2,3 4,5 6,7":         "could be pairs or a permutation",
		"3,4":                     "has 8 numbers, not 2; write single cells in brackets",
		"1,5,8,6,3,7,2,4":         "cell (2,8) is off",
		strings.Repeat("0,", 1e4): "at most 1000",
	} {
		if _, err := Parse(text, 8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q): %v, want %q", text, err, want)
		}
	}
}

func TestParseCell(t *testing.T) {
	for _, text := range []string{"e4", "(4,4)", "4,4", " 4 4 "} {
		if got, err := ParseCell(text, 8); err != nil || got != (Cell{4, 4}) {
			t.Errorf("ParseCell(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "e4 e5", "9,9"} {
		if got, err := ParseCell(text, 8); err == nil {
			t.Errorf("ParseCell(%q) = %v, want an error", text, got)
		}
	}
}

func TestNotationsRoundTrip(t *testing.T) {
	for col, want := range map[int]string{0: "a", 25: "z", 26: "aa", 27: "ab", 701: "zz", 702: "aaa"} {
		if got := fileName(col); got != want {
			t.Errorf("file %d is %q, want %q", col, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		size := 1 + random.IntN(MaxSize)
		cell, notation := Cell{random.IntN(size), random.IntN(size)}, Notation(random.IntN(2))
		text := notation.Format(cell, size)
		got, err := Parse(text, size)
		if err != nil || !slices.Equal(got.Cells, []Cell{cell}) || got.Notation != notation {
			t.Fatalf("%q on size %d = %v, %v; want %v", text, size, got, err, cell)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"e4 aa1", "[(0,1),(1,0)]", "0,2,4,1,3", ".Q\nx.", "1Q/2", "0 1 0\n0 0 0\n1 0 0"} {
		f.Add(seed, 30)
	}
	f.Fuzz(func(t *testing.T, text string, size int) {
		p, err := Parse(text, size)
		offBoard := func(c Cell) bool { return !p.holds(c) }
		if err == nil && (len(setOf(p.Cells)) != len(p.Cells) || slices.ContainsFunc(p.Cells, offBoard)) {
			t.Errorf("accepted %v", p)
		}
	})
}

func TestBarePairsAreNotTakenForAPermutation(t *testing.T) {
	got, err := Parse("0,0 1,1 2,2 3,3", 8)
	if want := []Cell{{0, 0}, {1, 1}, {2, 2}, {3, 3}}; err != nil || !slices.Equal(got.Cells, want) {
		t.Errorf("got %v, %v", got.Cells, err)
	}
}
