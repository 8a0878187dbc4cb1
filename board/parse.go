package board

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// DefaultSize is the number of rows of a chessboard.
const DefaultSize = 8

const brackets = `[](){}`

var (
	// The space keeps a spreadsheet's "#REF!" from hiding the rest of its line.
	comment = regexp.MustCompile(`(?m)#+([ \t].*|$)`)
	// A token is a bracketed pair of numbers, or a run of anything but separators and brackets.
	token     = regexp.MustCompile(`[(\[{]\s*(-?\d+)[\s,;]+(-?\d+)[\s,]*[)\]}]|[^\s,;\[\](){}]+`)
	algebraic = regexp.MustCompile(`^([a-z]+)(\d+)$`)
	number    = regexp.MustCompile(`-?\d+`)
	barePair  = regexp.MustCompile(`^\s*(-?\d+)[\s,;]+(-?\d+)\s*$`)
	unquote   = strings.NewReplacer("\r", "\n", "\ufeff", " ", "\u200b", "", `"`, " ", "'", " ", "“", " ", "”", " ", "‘", " ", "’", " ")
)

// Parse reads the cells of a board with size rows. It takes
//
//   - algebraic cells: "e4 D5";
//   - (row, column) pairs: "(0,1) (1,0)", "[(0,1),(1,0)]" or "[[0,1],[1,0]]";
//   - a whole placement as a permutation, the column of each row's queen: "0,2,4,1,3".
//
// Spaces, commas, semicolons and line ends separate cells, and "# " starts a comment.
// A size of 0 means the permutation's length, or else 8. A cell that is off the board or repeated is an error.
func Parse(text string, size int) (Placement, error) {
	if size < 0 || size > MaxSize {
		return Placement{}, fmt.Errorf("a board has 1 to %d rows, not %d", MaxSize, size)
	}
	text = comment.ReplaceAllString(unquote.Replace(norm.NFKC.String(text)), "")
	tokens := token.FindAllStringSubmatch(text, -1)
	if len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t []string) bool { return number.FindString(t[0]) != t[0] }) {
		return parseNumbers(text, size)
	}
	return parseCells(tokens, size)
}

// parseNumbers reads numbers with no brackets around pairs. They are a permutation
// unless their separators group them in twos, as in "0,1 1,3" or a two-column table.
func parseNumbers(text string, size int) (Placement, error) {
	numbers := number.FindAllString(text, -1)
	gaps := number.Split(text, -1)[1:len(numbers)]
	inside, between, pairs := map[string]bool{}, map[string]bool{}, [][]string{}
	for i, gap := range gaps {
		if strings.ContainsAny(gap, brackets) {
			return Placement{}, errors.New("brackets must hold two numbers, (row,column), or one whole permutation")
		}
		if i%2 == 0 {
			inside[gap] = true
			pairs = append(pairs, []string{"", numbers[i], numbers[i+1]})
		} else {
			between[gap] = true
		}
	}
	inTwos := len(numbers)%2 == 0 && len(numbers) > 2
	for gap := range inside {
		inTwos = inTwos && !between[gap] && !strings.Contains(gap, "\n")
	}
	permutation, err := parsePermutation(numbers, size)
	if !inTwos {
		return permutation, err
	}
	if err == nil && len(slices.Compact(slices.Sorted(slices.Values(numbers)))) == len(numbers) {
		return Placement{}, errors.New("these numbers could be pairs or a permutation: " +
			"write pairs in brackets, as (row,column), or a permutation with commas alone")
	}
	return parseCells(pairs, size)
}

// parseCells takes matches of token: the whole text, then a pair's row and column.
func parseCells(tokens [][]string, size int) (Placement, error) {
	p := Placement{Size: cmp.Or(size, DefaultSize)}
	written := map[Cell]string{}
	for i, t := range tokens {
		cell, notation, err := parseToken(t, p.Size)
		if err != nil {
			return Placement{}, err
		}
		if i == 0 {
			p.Notation = notation
		}
		name := notation.Format(cell, p.Size)
		if first, repeated := written[cell]; repeated {
			if first != name {
				return Placement{}, fmt.Errorf("cell %s is repeated as %s", first, name)
			}
			return Placement{}, fmt.Errorf("cell %s is repeated", name)
		}
		written[cell] = name
		p.Cells = append(p.Cells, cell)
	}
	return p, nil
}

// ParseCell reads one cell as [Parse] does. With no permutation to confuse it with, a pair needs no brackets.
func ParseCell(text string, size int) (Cell, error) {
	p, err := Parse(barePair.ReplaceAllString(text, "($1,$2)"), cmp.Or(size, DefaultSize))
	if err != nil {
		return Cell{}, err
	}
	if len(p.Cells) != 1 {
		return Cell{}, fmt.Errorf("expected one cell, such as e4 or (4,4), but found %d", len(p.Cells))
	}
	return p.Cells[0], nil
}

func parseToken(t []string, size int) (Cell, Notation, error) {
	onBoard := Placement{Size: size}.holds
	if t[1] != "" {
		cell := Cell{Row: coordinate(t[1]), Col: coordinate(t[2])}
		if !onBoard(cell) {
			return Cell{}, Pairs, fmt.Errorf("cell (%.20s,%.20s) is off the %dx%[3]d board, whose rows and columns go from 0 to %d",
				t[1], t[2], size, size-1)
		}
		return cell, Pairs, nil
	}
	parts := algebraic.FindStringSubmatch(strings.ToLower(t[0]))
	if parts == nil {
		return Cell{}, Pairs, fmt.Errorf("%.20q is not a cell: write e4, or (row,column) such as (4,4)", t[0])
	}
	cell := Cell{Row: size - coordinate(parts[2]), Col: fileColumn(parts[1])}
	if !onBoard(cell) {
		return Cell{}, Algebraic, fmt.Errorf("cell %.20s is off the %dx%[2]d board, which goes from a1 to %s%[2]d",
			t[0], size, fileName(size-1))
	}
	return cell, Algebraic, nil
}

// parsePermutation lets a column repeat: that is an attack, which the caller may want to name.
func parsePermutation(numbers []string, size int) (Placement, error) {
	if len(numbers) > MaxSize {
		return Placement{}, fmt.Errorf("a permutation has at most %d numbers, not %d", MaxSize, len(numbers))
	}
	if size != 0 && len(numbers) != size {
		return Placement{}, fmt.Errorf("a permutation for the %dx%[1]d board has %[1]d numbers, not %d; "+
			"write single cells in brackets, as (row,column)", size, len(numbers))
	}
	columns := make([]int, len(numbers))
	for row, text := range numbers {
		columns[row] = coordinate(text)
	}
	if slices.Min(columns) == 1 && slices.Max(columns) == len(columns) && len(columns) > 2 {
		return Placement{}, fmt.Errorf("cell (%d,%d) is off the %[2]dx%[2]d board: a permutation counts columns from 0, so take 1 from each number",
			slices.Index(columns, len(columns)), len(columns))
	}
	for row, text := range numbers {
		if columns[row] < 0 || columns[row] >= len(columns) {
			return Placement{}, fmt.Errorf("cell (%d,%.20s) is off the %dx%[3]d board: a permutation of %[3]d numbers has columns 0 to %d; "+
				"write single cells in brackets, as (row,column)", row, text, len(columns), len(columns)-1)
		}
	}
	return FromPermutation(columns), nil
}

// coordinate reads digits. A number too long for an int comes back as one that no board holds.
func coordinate(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 16)
	if errors.Is(err, strconv.ErrRange) {
		return -1
	}
	return int(n)
}
