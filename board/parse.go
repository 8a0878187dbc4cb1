package board

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DefaultSize is the number of rows of a chessboard.
const DefaultSize = 8

const brackets = `[](){}`

var (
	// A token is a bracketed pair of numbers, or a run of anything but separators and brackets.
	token     = regexp.MustCompile(`[(\[{]\s*(-?\d+)[\s,;]+(-?\d+)[\s,]*[)\]}]|[^\s,;\[\](){}]+`)
	algebraic = regexp.MustCompile(`^([a-z]+)(\d+)$`)
	number    = regexp.MustCompile(`-?\d+`)
)

// errOneBasedPermutation tells a whole placement from a stray pair.
var errOneBasedPermutation = fmt.Errorf("a permutation's numbers count from 0, but %w", ErrOneBased)

// first is the number of the first row and column.
func (r Reader) first() int {
	if r.OneBased {
		return 1
	}
	return 0
}

func (r Reader) pairs() Notation {
	if r.OneBased {
		return OneBasedPairs
	}
	return Pairs
}

// readList reads algebraic cells, pairs or a permutation.
func (r Reader) readList(text string) (Placement, error) {
	tokens := token.FindAllStringSubmatch(text, -1)
	if len(tokens) > 0 && !slices.ContainsFunc(tokens, func(t []string) bool { return number.FindString(t[0]) != t[0] }) {
		return r.readNumbers(text)
	}
	// Fewer cells than this can fill their ranks by chance.
	const smallestFitted = 4
	p, err := r.readCells(tokens)
	if err != nil || r.Fit && len(tokens) >= smallestFitted {
		if whole, fits := r.fitted(text); fits && fillsRows(whole) {
			return whole, nil
		}
	}
	return p, err
}

// fitted reads k cells as a k by k board, if no size was given and they are all on it.
func (r Reader) fitted(text string) (p Placement, fits bool) {
	if first := token.FindString(text); r.Size != 0 || number.FindString(first) == first {
		return p, false
	}
	tokens := token.FindAllStringSubmatch(text, -1)
	r.Size = min(len(tokens), MaxSize)
	p, err := r.readCells(tokens)
	return p, err == nil
}

// readNumbers reads numbers with no brackets around pairs. They are a permutation
// unless their separators group them in twos, as in "0,1 1,3" or a two-column table.
func (r Reader) readNumbers(text string) (Placement, error) {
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
	permutation, err := r.readPermutation(numbers)
	if !inTwos {
		return permutation, err
	}
	if err == nil && len(slices.Compact(slices.Sorted(slices.Values(numbers)))) == len(numbers) {
		return Placement{}, errors.New("these numbers could be pairs or a permutation: " +
			"write pairs in brackets, as (row,column), or a permutation with commas alone")
	}
	return r.readCells(pairs)
}

// readCells takes matches of token: the whole text, then a pair's row and column.
func (r Reader) readCells(tokens [][]string) (Placement, error) {
	p := Placement{Size: cmp.Or(r.Size, DefaultSize), Notation: r.pairs()}
	written := map[Cell]string{}
	for i, t := range tokens {
		cell, notation, err := r.readToken(t, p.Size)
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

func (r Reader) readToken(t []string, size int) (Cell, Notation, error) {
	onBoard := Placement{Size: size}.holds
	if t[1] != "" {
		cell := Cell{Row: coordinate(t[1]) - r.first(), Col: coordinate(t[2]) - r.first()}
		if onBoard(cell) {
			return cell, r.pairs(), nil
		}
		err := fmt.Errorf("cell (%.20s,%.20s) is off the %dx%[3]d board, whose rows and columns go from %d to %d",
			t[1], t[2], size, r.first(), size-1+r.first())
		if !r.OneBased && onBoard(Cell{Row: cell.Row - 1, Col: cell.Col - 1}) {
			err = fmt.Errorf("%w; %w", err, ErrOneBased)
		}
		return Cell{}, Pairs, err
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

// readPermutation lets a column repeat: that is an attack, which the caller may want to name.
func (r Reader) readPermutation(numbers []string) (Placement, error) {
	size, first := len(numbers), r.first()
	if size > MaxSize {
		return Placement{}, fmt.Errorf("a permutation has at most %d numbers, not %d", MaxSize, size)
	}
	if r.Size != 0 && size != r.Size {
		return Placement{}, fmt.Errorf("a permutation for the %dx%[1]d board has %[1]d numbers, not %d; "+
			"write single cells in brackets, as (row,column)", r.Size, size)
	}
	columns := make([]int, size)
	for row, text := range numbers {
		columns[row] = coordinate(text) - first
	}
	// Two numbers with no size are more likely a pair.
	if !r.OneBased && slices.Min(columns) == 1 && slices.Max(columns) == size && (size != 2 || r.Size == 2) {
		return Placement{}, fmt.Errorf("cell (%d,%d) is off the %[2]dx%[2]d board: %w", slices.Index(columns, size), size, errOneBasedPermutation)
	}
	for row, text := range numbers {
		if columns[row] < 0 || columns[row] >= size {
			return Placement{}, fmt.Errorf("cell (%d,%.20s) is off the %dx%[3]d board: a permutation of %[3]d numbers has columns %d to %d; "+
				"write single cells in brackets, as (row,column)", row+first, text, size, first, size-1+first)
		}
	}
	p := FromPermutation(columns)
	p.Notation = r.pairs()
	return p, nil
}

// coordinate reads digits. A number too long for an int comes back as one that no board holds.
func coordinate(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 16)
	if errors.Is(err, strconv.ErrRange) {
		return -1
	}
	return int(n)
}
