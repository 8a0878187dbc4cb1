package board

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// With fewer cells, a line is more likely a pair than a board.
const smallestListed = 3

var bracketedBoards = []*regexp.Regexp{
	regexp.MustCompile(`\[(\s*[\[(][^\[\]()]*[\])]\s*,?)+\s*\]`), // a list of pairs
	regexp.MustCompile(`[\[(][^\[\]()]*[\])]`),
}

// split cuts a list of cells into whole placements, if it holds several: in inner brackets, on lines, or in words.
func (r Reader) split(list string) []string {
	blank := func(text string) bool { return strings.Trim(text, " \t\n,;"+brackets) == "" }
	var ways [][]string
	for _, bracketed := range bracketedBoards {
		if strings.ContainsAny(list, brackets) && blank(bracketed.ReplaceAllString(list, "")) {
			ways = append(ways, bracketed.FindAllString(list, -1))
		}
	}
	for _, pieces := range append(ways, slices.DeleteFunc(strings.Split(list, "\n"), blank), strings.Fields(list)) {
		if len(pieces) > 1 && r.areBoards(pieces[:min(len(pieces), MaxSize)]) {
			return pieces
		}
	}
	return []string{list}
}

// areBoards tells several placements, of which some may be faulty, from one that runs over several lines.
func (r Reader) areBoards(pieces []string) bool {
	whole := len(slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return !r.isWhole(piece) }))
	if whole == 0 || 2*whole > len(pieces) {
		return whole > 0
	}
	_, err := r.readList(strings.Join(pieces, "\n"))
	return err != nil && !errors.Is(err, errOneBasedPermutation)
}

// isWhole reports whether a text by itself puts one queen in every row.
func (r Reader) isWhole(piece string) bool {
	if len(number.FindAllStringIndex(piece, smallestListed)) < smallestListed {
		return false
	}
	if p, fits := r.fitted(piece); fits {
		return fillsRows(p)
	}
	p, err := r.readList(piece)
	return err == nil && fillsRows(p) || errors.Is(err, errOneBasedPermutation)
}

func fillsRows(p Placement) bool {
	rows := map[int]bool{}
	for _, cell := range p.Cells {
		rows[cell.Row] = true
	}
	return len(p.Cells) == p.Size && len(rows) == p.Size
}

// isPermutation reports whether a placement was read from one number for each cell, and nothing else.
func isPermutation(p Placement, list string) bool {
	return p.Notation != Algebraic && len(number.FindAllString(list, -1)) == len(p.Cells)
}
