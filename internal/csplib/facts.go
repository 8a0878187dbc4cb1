package csplib

import (
	"slices"
	"strconv"

	"github.com/nqueens/nqueens/search"
)

// fact is one such as block(1,2..4), whose arguments are each a range.
type fact struct {
	name      token
	arguments [][2]token
}

// facts reads the ASP competitions' num and block, the LP/CP contest's board, and the queen of both.
func (p *parser) facts() ([]parameter, error) {
	all, constants, err := p.statements()
	if err != nil {
		return nil, err
	}
	var parameters []parameter
	var numLines [search.MaxTightN + 1]int // where each num was given
	squares := map[string][]value{}
	for _, f := range all {
		ranges, err := f.ranges(constants)
		switch name, line := f.name.text, f.name.line; {
		case err != nil:
			return nil, err
		case name == "board" && len(ranges) == 1 && len(ranges[0]) == 1:
			parameters = append(parameters, parameter{"n", ranges[0][0]})
		case name == "num" && len(ranges) == 1:
			for _, v := range ranges[0] {
				numLines[v.number] = line
			}
		case (name == "block" || name == "queen") && len(ranges) == 2:
			for _, row := range ranges[0] {
				for _, col := range ranges[1] {
					squares[name] = append(squares[name], value{line: line, isList: true, items: []value{row, col}})
				}
			}
		default:
			return nil, errorAt(line, "expected num(N), board(N), block(ROW,COLUMN) or queen(ROW,COLUMN), but found %.20s/%d", name, len(ranges))
		}
		if len(squares[f.name.text]) > mostSquares {
			return nil, errorAt(f.name.line, "the facts so far name more than %d squares", mostSquares)
		}
	}
	for n := len(numLines) - 1; n > 0; n-- {
		if numLines[n] == 0 {
			continue
		}
		if gap := slices.Index(numLines[1:n], 0); gap >= 0 {
			return nil, errorAt(numLines[n], "num(%d) is given, but not num(%d): write num(1..%[1]d)", n, gap+1)
		}
		if !slices.ContainsFunc(parameters, func(board parameter) bool { return board.number == n }) {
			parameters = append(parameters, parameter{"n", value{line: numLines[n], number: n}})
		}
		break
	}
	return append(parameters,
		parameter{"init", value{isList: true, items: squares["queen"]}},
		parameter{"blocks", value{isList: true, items: squares["block"]}}), nil
}

// mostSquares keeps a small file of wide ranges from filling the memory.
const mostSquares = 16 * search.MaxTightN * search.MaxTightN

// statements reads facts and "#const n = 8". A solver prints facts with no full stops.
func (p *parser) statements() (all []fact, constants map[string]token, err error) {
	constants = map[string]token{}
	for ; !p.atEnd(); p.accept(".") {
		if p.accept("#const") {
			name := p.take()
			if _, repeated := constants[name.text]; repeated || !p.accept("=") {
				return nil, nil, unexpected(name, "a new constant, such as #const n = 8")
			}
			constants[name.text] = p.take()
			continue
		}
		f := fact{name: p.take()}
		if !p.accept("(") {
			return nil, nil, unexpected(f.name, "a fact, such as block(1,2)")
		}
		for closed := false; !closed; {
			low := p.take()
			high := low
			if p.accept("..") {
				high = p.take()
			}
			f.arguments = append(f.arguments, [2]token{low, high})
			// A semicolon pools several facts of one name.
			if closed = p.accept(")"); closed || p.accept(";") {
				all, f.arguments = append(all, f), nil
			} else if !p.accept(",") {
				return nil, nil, unexpected(p.take(), "a comma or )")
			}
		}
	}
	return all, constants, nil
}

// ranges lists the numbers that each argument stands for.
func (f fact) ranges(constants map[string]token) (ranges [][]value, err error) {
	for _, argument := range f.arguments {
		var ends [2]int
		for i, end := range argument {
			if constant, named := constants[end.text]; named {
				end = constant
			}
			if ends[i], err = strconv.Atoi(end.text); err != nil || ends[i] < 1 || ends[i] > search.MaxTightN {
				return nil, unexpected(end, "a number from 1 to "+strconv.Itoa(search.MaxTightN))
			}
		}
		if ends[0] > ends[1] {
			return nil, errorAt(f.name.line, "the range %d..%d runs backwards", ends[0], ends[1])
		}
		var numbers []value
		for number := ends[0]; number <= ends[1]; number++ {
			numbers = append(numbers, value{line: f.name.line, number: number})
		}
		ranges = append(ranges, numbers)
	}
	return ranges, nil
}
