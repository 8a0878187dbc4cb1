package main

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// runTool runs a command line in this process.
func runTool(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, notes strings.Builder
	code = execute(t.Context(), args, &out, &notes)
	return out.String(), notes.String(), code
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBoardToolsPrint(t *testing.T) {
	utf16 := tempFile(t, "cells.txt", "\xff\xfed\x005\x00\r\x00\n\x00h\x004\x00")
	for _, test := range []struct {
		args, want string
		code       int
	}{
		{"solutions 4", "1,3,0,2\n2,0,3,1\n", 0},
		{"solutions 3", "", 0},
		{"solutions 3 --json", "[\n]\n", 0},
		{"solutions 4 --json", "[\n  [1,3,0,2],\n  [2,0,3,1]\n]\n", 0},
		{"solutions --size 4 --limit 1 --format Algebraic", "b4 d3 a2 c1\n", 0},
		{"solutions 1 --format board", "1  Q\n   a\n", 0},
		{"check h7 g5 f3 e1 d6 c8 b2 a4", "valid solution for n=8\nsymmetry: none\nsquare root: no\n", 0},
		{"check 1,4,2,0,3", "valid solution for n=5\nsymmetry: quarter-turn\nsquare root: yes\n", 0},
		{"check 1,3,5,0,2,4", "valid solution for n=6\nsymmetry: half-turn\nsquare root: no\n", 0},
		{"check --size 3 a1 a2 b1", "not a solution for n=3\na1 and a2 attack each other along a column\n" +
			"a1 and b1 attack each other along a row\na2 and b1 attack each other along a diagonal\n", 1},
		{"check e4", "not a solution for n=8\nqueens: 1, but the 8x8 board needs 8 (--size sets the board)\n", 1},
		{"show a2 --size 2 --attacked", "2  Q x\n1  x x\n   a b\n", 0},
		{"attackers --king (4,4) [(0,1),(1,0),(3,3),(4,0),(1,4),(0,7),(1,6)]", "(3,3)\n(4,0)\n(1,4)\n", 0},
		{"attackers --king E4 a8 D5", "d5\n", 0},
		{"attackers --king e4 a1 --json", "[]\n", 0},
		{"attackers --king e4 @FILE", "d5\nh4\n", 0},
	} {
		args := strings.Fields("board " + test.args)
		args[len(args)-1] = strings.Replace(args[len(args)-1], "FILE", utf16, 1)
		if stdout, stderr, code := runTool(t, args...); stdout != test.want || stderr != "" || code != test.code {
			t.Errorf("%s: exit %d\n%s%s", test.args, code, stdout, stderr)
		}
	}
}

func TestBoardToolsRefuseWrongUsage(t *testing.T) {
	for want, args := range map[string][]string{
		"from 1 to 32":       {"solutions", "33"},
		"--format must be":   {"solutions", "4", "--format", "png"},
		"give one of them":   {"solutions", "4", "--size", "5"},
		"--size must be":     {"positions", "--size", "0"},
		"cell i9 is off":     {"check", "i9"},
		"e4 is repeated":     {"show", "e4", "e4"},
		"are both on e4":     {"attackers", "--king", "e4", "e4"},
		"--king: cell z1":    {"attackers", "--king", "z1", "e4"},
		"absent.txt":         {"show", "@absent.txt"},
		"holds no cells":     {"show", "@" + tempFile(t, "empty.txt", "\n")},
		"too large":          {"show", "@" + tempFile(t, "large.txt", strings.Repeat("e4 ", 1<<19))},
		`bad.txt: "x" is no`: {"show", "@" + tempFile(t, "bad.txt", "e4 x")},
	} {
		stdout, stderr, code := runTool(t, append([]string{"board"}, args...)...)
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%v: exit %d, %q, %q; want %q", args, code, stdout, stderr, want)
		}
	}
}

func TestBoardPositions(t *testing.T) {
	power := func(base, exponent int64) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
	}
	var got struct {
		Positions string  `json:"positions"`
		WithKings string  `json:"with_kings"`
		Ratio     float64 `json:"ratio"`
	}
	stdout, _, _ := runTool(t, "board", "positions", "--json")
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || got.Positions != power(13, 64).String() ||
		got.WithKings != new(big.Int).Mul(big.NewInt(64*63), power(11, 62)).String() || got.Ratio < 0.0007575 || got.Ratio > 0.0007585 {
		t.Errorf("%v: %s", err, stdout)
	}
	if stdout, _, _ := runTool(t, "board", "positions"); !strings.HasSuffix(stdout, " 0.000758\n") {
		t.Error(stdout)
	}
}

func TestEverySolutionPrintedPassesCheck(t *testing.T) {
	for _, format := range []string{"permutation", "algebraic"} {
		stdout, _, _ := runTool(t, "board", "solutions", "8", "--format", format)
		valid := map[string]bool{}
		for line := range strings.Lines(stdout) {
			var report checkReport
			answer, _, _ := runTool(t, "board", "check", "--json", line)
			if err := json.Unmarshal([]byte(answer), &report); err != nil || !report.Valid {
				t.Fatalf("%s: %s", line, answer)
			}
			valid[line] = true
		}
		if len(valid) != 92 {
			t.Errorf("%s: %d solutions", format, len(valid))
		}
	}
}

func TestCountNamesCellsAsTheyWereWritten(t *testing.T) {
	for message, args := range map[string][]string{
		"--queens: a1 and b2 attack each other": {"--queens", "a1 B2"},
		"--block: cell k1 is off the 10x10":     {"--block", "k1"},
		"cell a1 is both":                       {"--queens", "a1", "--block", "(9,0)"},
	} {
		wantFailure(t, exitUsage, message, append(countTen("--db", newSQLite(t)), args...)...)
	}
}
