// Package csplib reads instances of CSPLib's problems 79 (n-queens completion, and excluded
// diagonals) and 80 (blocked n-queens), as Essence parameters, JSON, ASP facts or MiniZinc data.
package csplib

import (
	"errors"
	"fmt"
	"slices"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/search"
)

// AllDiagonals asks Read for the whole of a file's list of diagonals.
const AllDiagonals = -1

// lengths gives, for each parameter that is the length of a list, that list.
var lengths = map[string]string{
	"numdiags": "diags", "numsum": "sumdiags", "numdiff": "diffdiags", "given_queens": "init", "blocked_squares": "blocks", "m": "row",
}

// instance is a problem being read.
type instance struct {
	search.Problem
	file
	blocked map[board.Cell]bool
}

// Read gives a file's board. Of a list named diags it takes so many from the front:
// CSPLib's generator writes one list, of which every beginning is an instance.
func Read(text string, diagonals int) (search.Problem, error) {
	f, err := parse(text)
	if err != nil {
		return search.Problem{}, err
	}
	named := map[string]value{}
	for _, p := range f.parameters {
		if first, repeated := named[p.name]; repeated {
			return search.Problem{}, errorAt(p.line, "%s was already given on line %d", p.name, first.line)
		}
		named[p.name] = p.value
	}
	in := instance{file: f, blocked: map[board.Cell]bool{}}
	if in.N, err = size(named); err != nil {
		return search.Problem{}, err
	}
	if listed := len(named["diags"].items); diagonals > listed {
		return search.Problem{}, fmt.Errorf("%d diagonals were asked for, but the file has %d in a list named diags", diagonals, listed)
	}
	if err := in.addCoordinates(named["row"], named["col"]); err != nil {
		return search.Problem{}, err
	}
	for _, p := range f.parameters {
		if list, isLength := lengths[p.name]; isLength {
			err = checkLength(p, list, len(named[list].items))
		} else if p.name != "n" && p.name != "row" && p.name != "col" {
			err = in.add(p, diagonals)
		}
		if err != nil {
			return search.Problem{}, err
		}
	}
	for _, item := range named["init"].items {
		if cell, _ := in.cell(item, in.queensFrom); in.blocked[cell] {
			return search.Problem{}, errorAt(item.line, "the queen on %s is on a blocked square", in.written(cell))
		}
	}
	return in.Problem, nil
}

func size(named map[string]value) (int, error) {
	n, given := named["n"]
	if !given {
		return 0, errors.New(`the file does not give n, as in n = 8, {"n": 8} or num(1..8)`)
	}
	if n.isList || n.number < 1 || n.number > search.MaxTightN {
		return 0, errorAt(n.line, "n must be a whole number from 1 to %d", search.MaxTightN)
	}
	return n.number, nil
}

func checkLength(p parameter, list string, length int) error {
	if p.isList || p.number != length {
		return errorAt(p.line, "%s must be the length of %s, which is %d", p.name, list, length)
	}
	return nil
}

func (in *instance) add(p parameter, diagonals int) error {
	addItem, known := map[string]func(value) error{
		"init": in.addQueen, "blocks": in.addBlock, "diags": in.addDiagonal,
		"sumdiags": func(v value) error { return in.exclude(v, 0, func(c board.Cell) int { return c.Row + c.Col }) },
		// The model's difference runs the other way from the generator's.
		"diffdiags": func(v value) error { return in.exclude(v, 1-in.N, func(c board.Cell) int { return c.Col - c.Row }) },
	}[p.name]
	switch {
	case !known:
		return errorAt(p.line, "unknown parameter %.20q: expected n with init, blocks, row and col, diags, or sumdiags and diffdiags", p.name)
	case !p.isList:
		return errorAt(p.line, "%s must be a list in brackets", p.name)
	case p.name == "diags" && diagonals != AllDiagonals:
		p.items = p.items[:diagonals]
	}
	for _, item := range p.items {
		if err := addItem(item); err != nil {
			return err
		}
	}
	return nil
}

// cell reads [row, column], both counted from first.
func (in *instance) cell(v value, first int) (board.Cell, error) {
	if len(v.items) != 2 {
		return board.Cell{}, errorAt(v.line, "expected a square, as [row, column]")
	}
	row, col := v.items[0].number, v.items[1].number
	if min(row, col) < first || max(row, col) >= first+in.N {
		return board.Cell{}, errorAt(v.line, "[%d, %d] is off the board: in this list, rows and columns go from %d to %d", row, col, first, first+in.N-1)
	}
	return board.Cell{Row: row - first, Col: col - first}, nil
}

func (in *instance) written(queen board.Cell) string {
	return fmt.Sprintf("[%d, %d]", queen.Row+in.queensFrom, queen.Col+in.queensFrom)
}

func (in *instance) addQueen(v value) error {
	cell, err := in.cell(v, in.queensFrom)
	if err != nil || slices.Contains(in.Queens, cell) {
		return err
	}
	in.Queens = append(in.Queens, cell)
	for attack := range (board.Placement{Size: in.N, Cells: in.Queens}).Attacks() {
		return errorAt(v.line, "the queens on %s and %s attack each other, so the board has no completion", in.written(attack.A), in.written(attack.B))
	}
	return nil
}

func (in *instance) addBlock(v value) error {
	cell, err := in.cell(v, in.blocksFrom)
	if err == nil {
		in.block(cell)
	}
	return err
}

// addCoordinates blocks the squares that MiniZinc data gives as a list of rows and a list of columns, from 1.
func (in *instance) addCoordinates(rows, cols value) error {
	line := max(rows.line, cols.line)
	if line > 0 && (!rows.isList || !cols.isList) {
		return errorAt(line, "row and col must both be given, as lists in brackets")
	}
	if len(rows.items) != len(cols.items) {
		return errorAt(line, "row has %d numbers, but col has %d", len(rows.items), len(cols.items))
	}
	for i, row := range rows.items {
		col := cols.items[i]
		for _, v := range []value{row, col} {
			if v.isList || v.number < 1 || v.number > in.N {
				return errorAt(v.line, "item %d of row and of col must each be a number from 1 to %d", i+1, in.N)
			}
		}
		in.block(board.Cell{Row: row.number - 1, Col: col.number - 1})
	}
	return nil
}

func (in *instance) block(cell board.Cell) {
	if !in.blocked[cell] {
		in.blocked[cell], in.Blocked = true, append(in.Blocked, cell)
	}
}

// addDiagonal reads [number, type], as the generator writes it.
func (in *instance) addDiagonal(v value) error {
	const difference, sum = 0, 1
	switch {
	case len(v.items) == 2 && v.items[1].number == sum:
		return in.exclude(v.items[0], 0, func(c board.Cell) int { return c.Row + c.Col })
	case len(v.items) == 2 && v.items[1].number == difference:
		return in.exclude(v.items[0], 0, func(c board.Cell) int { return c.Row - c.Col + in.N - 1 })
	}
	return errorAt(v.line, "expected a diagonal, as [number, 1] for a sum or [number, 0] for a difference")
}

// exclude blocks the diagonal of some number. They are numbered from lowest.
func (in *instance) exclude(v value, lowest int, numberOf func(board.Cell) int) error {
	if highest := lowest + 2*in.N - 2; v.isList || v.number < lowest || v.number > highest {
		return errorAt(v.line, "expected the number of a diagonal, from %d to %d", lowest, highest)
	}
	for row := range in.N {
		for col := range in.N {
			if cell := (board.Cell{Row: row, Col: col}); numberOf(cell) == v.number {
				in.block(cell)
			}
		}
	}
	return nil
}
