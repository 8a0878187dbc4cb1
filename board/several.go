package board

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// With fewer cells, a line is more likely a pair than a board.
const smallestListed = 3

var innermostList = regexp.MustCompile(`\[[^\[\]]*\]`)

// split cuts a list of cells into whole placements, if it holds several: in inner brackets, on lines, or in words.
func (r Reader) split(list string) []string {
	ways := [][]string{
		slices.DeleteFunc(strings.Split(list, "\n"), func(line string) bool { return strings.Trim(line, " \t,;"+brackets) == "" }),
		strings.Fields(list),
	}
	if strings.Trim(innermostList.ReplaceAllString(list, ""), " \t\n,[]") == "" {
		ways = slices.Insert(ways, 0, innermostList.FindAllString(list, -1))
	}
	for _, pieces := range ways {
		if len(pieces) > 1 && slices.ContainsFunc(pieces, r.isWhole) && (len(pieces) > MaxSize || !r.isWrapped(list)) {
			return pieces
		}
	}
	return []string{list}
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

// isWrapped reports whether a text is one placement that runs over several lines.
func (r Reader) isWrapped(list string) bool {
	p, err := r.readList(list)
	if err != nil {
		return errors.Is(err, errOneBasedPermutation)
	}
	for attack := range p.Attacks() {
		if attack.Line != Diagonal {
			return false
		}
	}
	return true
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
